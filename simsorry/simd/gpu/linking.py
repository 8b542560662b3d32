"""Turning compiled functions into a GPU's code: PTX for NVIDIA's driver, or an object file for this processor.

Each function takes a struct, the number of its thread and the number of threads. Both forms of code come from the
same LLVM module. They differ only in how a kernel is entered, and in the three instructions that `lanes.py` names.
"""

from collections.abc import Mapping
from string import Template
from typing import Any

import llvmlite.binding as llvm
from numba.core import types

from simsorry.simd.gpu.lanes import PERMUTE, SPREAD_TOPS, VOTE
from simsorry.simd.gpu.targets import HOST, MOST_OWN_BYTES, PTX_VERSIONS, THREADS_IN_A_BLOCK
from simsorry.simd.layout import StructType
from simsorry.simd.private_numba import whole_module

# With this many blocks on a multiprocessor a thread may use 128 registers. The best number has not been measured.
_BLOCKS_AT_ONCE = 4
_LOCATION = "{ptr addrspace(5), ptr addrspace(1), i64}"

_CALL = f"""
declare i32 @"$function"(ptr, ptr, {_LOCATION}, i64, i64)
define internal i32 @call_$kernel(ptr addrspace(5) %own, ptr addrspace(1) %image, i32 %thread, i32 %threads)
    alwaysinline {{
  %result = alloca ptr
  %error = alloca ptr
  %half = insertvalue {_LOCATION} zeroinitializer, ptr addrspace(5) %own, 0
  %struct = insertvalue {_LOCATION} %half, ptr addrspace(1) %image, 1
  %number = zext i32 %thread to i64
  %count = zext i32 %threads to i64
  %status = call i32 @"$function"(ptr %result, ptr %error, {_LOCATION} %struct, i64 %number, i64 %count)
  ret i32 %status
}}
"""

_GPU_ENTRY = f"""
define ptx_kernel void @$kernel(ptr addrspace(1) %image)
    "nvvm.maxntid"="{THREADS_IN_A_BLOCK}" "nvvm.minctasm"="{_BLOCKS_AT_ONCE}" {{
  %memory = alloca [{MOST_OWN_BYTES} x i8], align 16
  %own = addrspacecast ptr %memory to ptr addrspace(5)
  %in_block = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %blocks = call i32 @llvm.nvvm.read.ptx.sreg.nctaid.x()
  %before = mul i32 %block, {THREADS_IN_A_BLOCK}
  %thread = add i32 %before, %in_block
  %threads = mul i32 %blocks, {THREADS_IN_A_BLOCK}
  call i32 @call_$kernel(ptr addrspace(5) %own, ptr addrspace(1) %image, i32 %thread, i32 %threads)
  ret void
}}
"""

_GPU_INSTRUCTIONS = f"""
define i32 @{PERMUTE}(i32 %low, i32 %high, i32 %picks) alwaysinline {{
  %picked = call i32 @llvm.nvvm.prmt(i32 %low, i32 %high, i32 %picks)
  ret i32 %picked
}}
define i32 @{SPREAD_TOPS}(i32 %bytes) alwaysinline {{
  %mask = call i32 @llvm.nvvm.prmt(i32 %bytes, i32 0, i32 u0xBA98) ; Adding 8 to a pick spreads that byte's top bit.
  ret i32 %mask
}}
define i1 @{VOTE}(i1 %own) alwaysinline convergent {{
  %any = call i1 @llvm.nvvm.vote.any.sync(i32 -1, i1 %own)
  ret i1 %any
}}
"""

# On the host, a kernel runs its threads one after another, and first fills each one's own memory with junk: a GPU does
# not clear that memory, so a kernel that counts on zeros must fail here too. A status above zero is numba's sign that
# checked mode found a bad index.
_HOST_ENTRY = """
define i32 @$kernel(ptr addrspace(1) %image, ptr addrspace(5) %own, i64 %own_bytes, i32 %threads, i32 %junk) {
first:
  br label %each
each:
  %thread = phi i32 [0, %first], [%next, %each]
  %mixed = add i32 %junk, %thread
  %byte = trunc i32 %mixed to i8
  %memory = addrspacecast ptr addrspace(5) %own to ptr
  call void @llvm.memset.p0.i64(ptr %memory, i8 %byte, i64 %own_bytes, i1 true)
  %status = call i32 @call_$kernel(ptr addrspace(5) %own, ptr addrspace(1) %image, i32 %thread, i32 %threads)
  %next = add i32 %thread, 1
  %is_well = icmp sle i32 %status, 0
  %has_more = icmp ult i32 %next, %threads
  %goes_on = and i1 %is_well, %has_more
  br i1 %goes_on, label %each, label %last
last:
  ret i32 %status
}
"""

_HOST_PICK = """
  %digits$k = lshr i32 %picks, $digit
  %pick$k = and i32 %digits$k, 7
  %byte$k = extractelement <8 x i8> %bytes, i32 %pick$k
  %picked$next = insertelement <4 x i8> %picked$k, i8 %byte$k, i32 $k"""

_HOST_INSTRUCTIONS = f"""
define i32 @{PERMUTE}(i32 %low, i32 %high, i32 %picks) alwaysinline {{
  %half = insertelement <2 x i32> zeroinitializer, i32 %low, i32 0
  %both = insertelement <2 x i32> %half, i32 %high, i32 1
  %bytes = bitcast <2 x i32> %both to <8 x i8>
  %picked0 = bitcast i32 0 to <4 x i8>$picks
  %word = bitcast <4 x i8> %picked4 to i32
  ret i32 %word
}}
define i32 @{SPREAD_TOPS}(i32 %bytes) alwaysinline {{
  %tops = lshr i32 %bytes, 7
  %ones = and i32 %tops, u0x01010101
  %mask = mul i32 %ones, 255
  ret i32 %mask
}}
define i1 @{VOTE}(i1 %own) alwaysinline {{
  ret i1 %own
}}
"""


def _frame(target: str, functions: Mapping[str, str]) -> str:
    """Gives LLVM code that defines an entry point for each kernel, and the three instructions that only a GPU has.

    Those are PERMUTE, SPREAD_TOPS and VOTE, which are emulated if `target` is this processor. `functions` maps the name
    of each entry point to the compiled function that it calls.
    """
    picks = "".join(Template(_HOST_PICK).substitute(k=k, next=k + 1, digit=4 * k) for k in range(4))
    instructions = Template(_HOST_INSTRUCTIONS).substitute(picks=picks) if target == HOST else _GPU_INSTRUCTIONS
    entry = Template(_CALL + (_HOST_ENTRY if target == HOST else _GPU_ENTRY))
    return instructions + "".join(entry.substitute(kernel=name, function=each) for name, each in functions.items())


def _machine(target: str) -> Any:
    if target == HOST:
        return llvm.Target.from_default_triple().create_target_machine(opt=1, jit=True)
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    return llvm.Target.from_triple("nvptx64-nvidia-cuda").create_target_machine(target, PTX_VERSIONS[target], opt=3)


def _optimise(module: Any, machine: Any, level: int) -> None:
    options = llvm.create_pipeline_tuning_options(speed_level=level)
    options.loop_vectorization = options.slp_vectorization = options.loop_unrolling = False
    passes = llvm.create_pass_builder(machine, options)
    passes.getModulePassManager().run(module, passes)


def lowered(kernel: Any, struct: StructType) -> tuple[bytes, str]:
    """Gives a kernel as LLVM bitcode that serves every target, and the name of its function in that bitcode."""
    module, function = whole_module(kernel, (struct, types.int64, types.int64))
    return module.as_bitcode(), function


def linked(target: str, kernels: Mapping[str, tuple[bytes, str]]) -> bytes:
    """Links kernels into one module, and compiles it to PTX for a GPU or to an object file, as `target` says.

    `kernels` maps the name of each entry point to the bitcode and function name that `lowered` gave.
    """
    machine = _machine(target)
    module = llvm.parse_assembly(_frame(target, {name: function for name, (_, function) in kernels.items()}))
    for part in (module, *(llvm.parse_bitcode(bitcode) for bitcode, _ in kernels.values())):
        part.triple, part.data_layout = machine.triple, str(machine.target_data)
        if part is not module:
            module.link_in(part)
    for each in (*module.functions, *module.global_variables):
        if not each.is_declaration and each.name not in kernels:
            each.linkage = "internal"
    for function in module.functions:
        if not function.is_declaration:
            function.add_function_attribute("convergent")  # LLVM may not move a call that votes into a branch.
    _optimise(module, machine, 1 if target == HOST else 3)
    return bytes(machine.emit_object(module)) if target == HOST else str(machine.emit_assembly(module)).encode()
