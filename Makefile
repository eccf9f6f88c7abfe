PYTHON ?= python3
BIN := .venv/bin

# The rclpy wheels crash beside a sourced ROS 2, so there the system's rclpy is used instead.
ifdef AMENT_PREFIX_PATH
FLAVOUR := system
VENV_OPTIONS := --system-site-packages
EXTRAS := can
else
FLAVOUR := wheels
EXTRAS := can,ros
endif

.PHONY: demo test check-installation bench

demo: .venv/$(FLAVOUR).demo
	$(BIN)/athletic pendulum demo

test: .venv/$(FLAVOUR).dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 3 --dist loadfile

check-installation: .venv/$(FLAVOUR).dev
	$(BIN)/pytest -m installation test/installation

bench: .venv/$(FLAVOUR).dev
	$(BIN)/python benchmarks/every_path.py

.venv/$(FLAVOUR):
	@if [ -e .venv/system ] || [ -e .venv/wheels ]; then \
		echo ".venv was made in a shell that differs from this one in having ROS 2 sourced."; \
		echo "Use that kind of shell, or remove .venv."; exit 1; fi
	$(PYTHON) -m venv $(VENV_OPTIONS) .venv
	touch .venv/COLCON_IGNORE $@

.venv/$(FLAVOUR).demo: setup.py constraints.txt | .venv/$(FLAVOUR)
	$(BIN)/pip install --quiet -c constraints.txt -e ".[$(EXTRAS)]"
	touch $@

.venv/$(FLAVOUR).dev: setup.py constraints.txt | .venv/$(FLAVOUR)
	$(BIN)/pip install --quiet -c constraints.txt -e ".[$(EXTRAS),biped,cluster,quadruped,search,train,unitree,dev]"
	touch $@ .venv/$(FLAVOUR).demo
