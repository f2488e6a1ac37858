set(generated ${PROJECT_BINARY_DIR}/generated/schema)
set(schemas client.fbs keys.fbs control.fbs)
list(TRANSFORM schemas REPLACE "(.*)\\.fbs" "${generated}/\\1_generated.h" OUTPUT_VARIABLE headers)

add_custom_command(OUTPUT ${headers}
    COMMAND ${FLATC} --cpp --cpp-std c++17 --scoped-enums --gen-object-api --gen-compare -o ${generated} ${schemas}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    DEPENDS ${schemas} ids.fbs)
# ids.fbs only names types that the public API defines.
file(CONFIGURE OUTPUT ${generated}/ids_generated.h CONTENT "#include <ringside/ids.h>\n")

add_library(ringside_schema INTERFACE ${headers})
target_include_directories(ringside_schema SYSTEM INTERFACE $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/generated>)
