"""Makes each `while` in a user's game count its rounds, since nothing else could stop compiled code that never ends."""

import ast
import types

MOST_ROUNDS = 10_000_000


class EndlessLoop(Exception):
    """Raised by a `while` that has gone round too often. Its argument is the number of its line."""


class _Guard(ast.NodeTransformer):
    def visit_While(self, loop: ast.While) -> list[ast.stmt]:
        self.generic_visit(loop)
        rounds = f"_rounds_in_line_{loop.lineno}"
        guard = f"if {rounds} > {MOST_ROUNDS}: raise _EndlessLoop({loop.lineno})"
        added = ast.parse(f"{rounds} = 0\n{rounds} += 1\n{guard}")
        for node in ast.walk(added):
            ast.copy_location(node, loop.test)
        loop.body[:0] = added.body[1:]
        return [added.body[0], loop]


def with_guarded_loops(path: str, source: str) -> dict[tuple[str, int], types.CodeType]:
    """Gives the code of each function at the top of a file, by its name and first line.

    That code must be given `EndlessLoop` under the name `_EndlessLoop`.
    """
    functions = [node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef)]
    module = compile(_Guard().visit(ast.Module([*functions], [])), path, "exec")
    codes = [each for each in module.co_consts if isinstance(each, types.CodeType)]
    return {(code.co_name, code.co_firstlineno): code for code in codes}
