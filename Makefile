PYTHON ?= python3
BIN := .venv/bin
PYTEST := pytest -q --numprocesses auto --maxprocesses 4 --dist worksteal
# The checked tests also take the width of tile that this machine does not use, so that both widths are tested.
OTHER_LANES = $(shell $(BIN)/python -c "from simsorry.simd.toolchain import lanes; print(96 - lanes())")
CHECKED = SIMSORRY_CHECKED=1 SIMSORRY_LANES=$(OTHER_LANES)

.PHONY: run test test-slow test-checked test-lowest check check-page benchmarks reports strategies

run: .venv/ready
	$(BIN)/simsorry run greedy random --games 1M

test: .venv/ready-dev
	$(BIN)/python tests/compile_kernels.py
	$(BIN)/$(PYTEST) -m "not slow"

# These tests start clusters, browsers or compilers, or take long, as whole reports and the manual's commands do.
test-slow: .venv/ready-dev
	$(BIN)/python tests/compile_kernels.py
	$(BIN)/$(PYTEST) -m slow

# The tests of the engine and of the strategies' kernels run again with every index checked.
test-checked: .venv/ready-dev
	$(CHECKED) $(BIN)/python tests/compile_kernels.py checked
	$(CHECKED) $(BIN)/$(PYTEST) tests/board/test_moves.py tests/board/test_whole_games.py \
		tests/games/test_games_never_change.py tests/strategies/test_strategies.py \
		tests/strategies/test_networks.py::test_a_network_is_exact_with_any_weights_and_marks_what_it_scores_highest

# The same tests with every dependency at the lowest version that pyproject.toml allows.
test-lowest:
	$(PYTHON) -m venv --clear .venv/lowest
	grep -oE '"[a-z0-9-]+>=[0-9.]+' pyproject.toml | tr -d '"' | sed 's/>=/==/' > .venv/lowest/pins.txt
	.venv/lowest/bin/pip install -q -c .venv/lowest/pins.txt -e ".[dev]"
	.venv/lowest/bin/python tests/compile_kernels.py
	.venv/lowest/bin/$(PYTEST)

check: .venv/ready-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Only this needs Node.
check-page: node_modules/ready
	npx eslint --max-warnings 0 simsorry/web/static eslint.config.js
	npx prettier --check simsorry/web/static eslint.config.js
	npx tsc

benchmarks: .venv/ready-dev
	$(BIN)/python -m benchmarks

reports: .venv/ready
	rm -rf reports/*-pictures
	$(BIN)/simsorry report --games 1200k --out reports/classic.md
	$(BIN)/simsorry report $(foreach edition,classic retro modern fire-and-ice spin partnership points rivals,--rules $(edition)) \
		--games 60k --out reports/editions.md
	$(BIN)/simsorry report $(foreach edition,express shakin revenge sliders,--rules $(edition)) --out reports/boxes.md
	$(foreach edition,trouble maedn ludo ludo-stars parcheesi,$(BIN)/simsorry report --rules $(edition) --out reports/$(edition).md &&) true
	$(BIN)/python reports/answer_catalogue.py reports/answers.md

# The commands that made the shipped files. Together they take nearly two hours of one core.
tune = $(BIN)/simsorry tune --rules $(1) --players $(2) --games $(3) --out strategies/expert/$(4).toml
train = $(BIN)/simsorry train --rules $(1) --players $(2) --games $(3) --out strategies/champion/$(4).npz
strategies: .venv/ready
	$(call tune,classic,2,40M,classic-2)
	$(call tune,classic,3,15M,classic-3)
	$(call tune,classic,4,25M,classic-4)
	$(call tune,modern,2,10M,modern-2)
	$(call tune,modern,4,10M,modern-4)
	$(call tune,fire-and-ice,2,20M,fire-and-ice-2)
	$(call tune,fire-and-ice,4,20M,fire-and-ice-4)
	$(call tune,partnership,4,6M,partnership)
	$(call tune,points,2,10M,points-2)
	$(call tune,points,4,6M,points-4)
	$(call tune,rivals,2,8M,rivals)
	$(call tune,trouble,2,10M,trouble-2)
	$(call tune,trouble,4,10M,trouble-4)
	$(call tune,maedn,2,10M,maedn-2)
	$(call tune,maedn,4,10M,maedn-4)
	$(call tune,ludo,2,30M,ludo-2)
	$(call tune,ludo,4,30M,ludo-4)
	$(call tune,ludo-stars,2,30M,ludo-stars-2)
	$(call tune,ludo-stars,4,30M,ludo-stars-4)
	$(call tune,parcheesi,2,30M,parcheesi-2)
	$(call tune,parcheesi,4,30M,parcheesi-4)
	$(call train,classic,2,1M,classic-2)
	$(call train,classic,3,500k,classic-3)
	$(call train,classic,4,600k,classic-4)
	$(call train,points,2,400k,points-2)
	$(call train,points,3,300k,points-3)
	$(call train,points,4,400k,points-4)
	$(call train,partnership,4,600k,partnership)
	$(call train,fire-and-ice,2,300k,fire-and-ice-2)
	$(call train,fire-and-ice,4,600k,fire-and-ice-4)
	$(call train,ludo-stars,2,150k,ludo-stars-2)
	$(call train,ludo-stars,4,150k,ludo-stars-4)

.venv/ready: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -e .
	touch $@

.venv/ready-dev: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -e ".[dev]"
	touch $@ .venv/ready

node_modules/ready: package-lock.json
	npm ci --silent
	touch $@
