ringside_test(matchers SOURCES matcher_test.cpp property_test.cpp LINKS ringside_matchers)
