ringside_test(host
    SOURCES config_test.cpp doctor_test.cpp start_up_test.cpp supervisor_test.cpp
    LINKS ringside_config ringside_test_support)
