# A thin front on CMake. `make test PRESET=sanitize` or `thread` runs the tests under sanitizers.
PRESET ?= release
BUILD := $(if $(filter release,$(PRESET)),build,build-$(PRESET))
AURICLE := $(BUILD)/auricle
CMAKE_BUILD := cmake --build --preset $(PRESET) --parallel $(shell nproc)
# Python cannot load a module that was built with a sanitizer.
ifeq ($(PRESET),release)
PYTHON_OPTIONS := -DAURICLE_PYTHON=ON -DPython_EXECUTABLE=$(CURDIR)/.venv/bin/python
endif
PYTEST_sanitize := tests/cli
PYTEST_thread := tests/cli -k thread

.PHONY: build demo test bench lint clean

build:
	@scripts/install-packages build
	cmake --preset $(PRESET) -DAURICLE_PYTHON=OFF $(CMAKE_OPTIONS)
	$(CMAKE_BUILD)

demo: build
	$(AURICLE) mech discover examples/atrium-left-synthetic.csv -o runs/demo-mechanics --force
	$(AURICLE) ep simulate examples/spiral.toml -o runs/demo-recording --force
	$(AURICLE) ep fit runs/demo-recording/recording.mat -o runs/demo-pinn --force \
	  --model fenton-karma --train-every 5
	@echo
	@echo "Open these reports in a browser:"
	@echo "  runs/demo-mechanics/report.html   the discovered law"
	@echo "  runs/demo-recording/report.html   the simulated spiral wave"
	@echo "  runs/demo-pinn/report.html        the field rebuilt from every fifth frame"

test: .venv/ready
	@scripts/install-packages build test
	cmake --preset $(PRESET) $(PYTHON_OPTIONS) $(CMAKE_OPTIONS)
	$(CMAKE_BUILD) --target all tests
	ctest --preset $(PRESET)
	AURICLE=$(AURICLE) .venv/bin/pytest $(PYTEST_$(PRESET))

# `make bench BENCH='simulator --only Sheet'` times a part. bench/speed.py --help lists the options.
bench: .venv/ready
	@scripts/install-packages build test
	cmake --preset $(PRESET) $(PYTHON_OPTIONS) $(CMAKE_OPTIONS)
	$(CMAKE_BUILD)
	PYTHONPATH=$(BUILD)/python .venv/bin/python bench/speed.py --auricle $(AURICLE) $(BENCH)

lint: .venv/ready
	@scripts/install-packages build test lint
	.ci/lint

.venv/ready: requirements-dev.txt
	@scripts/install-packages test
	python3 -m venv .venv
	.venv/bin/pip install --quiet --requirement $<
	@touch $@

clean:
	rm -rf build build-*
