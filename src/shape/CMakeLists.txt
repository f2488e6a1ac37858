ringside_library(shape
    SOURCES conversion.cpp difference.cpp json.cpp plan.cpp saved_data.cpp shape.cpp shape_cache.cpp value.cpp
    LINKS ringside_base)
