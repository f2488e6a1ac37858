add_test(NAME BenchSuite COMMAND python3 -B -m unittest tests/bench/suite_test.py WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
