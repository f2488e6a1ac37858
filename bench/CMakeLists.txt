find_package(benchmark REQUIRED)

ringside_library(bench SOURCES cpu.cpp LINKS ringside_shm benchmark::benchmark)
target_include_directories(ringside_bench PUBLIC ${PROJECT_SOURCE_DIR})

ringside_library(bench_servers
    SOURCES floor_adapter.cpp load.cpp relay_report.cpp ringside_adapter.cpp server_program.cpp
    LINKS ringside_bench ringside_client)

function(ringside_benchmark name)
    add_executable(${name} ${name}.cpp)
    target_link_libraries(${name} PRIVATE ${ARGN})
    ringside_warnings(${name})
endfunction()

ringside_benchmark(ring_bench ringside_bench)
ringside_benchmark(relay_floor ringside_base PkgConfig::uring)
ringside_benchmark(relay_bench ringside_bench_servers CLI11::CLI11)
ringside_benchmark(idle_bench ringside_bench_servers)
ringside_benchmark(misbehaving_bench ringside_bench_servers nlohmann_json::nlohmann_json)
ringside_benchmark(login_bench ringside_bench_servers)
ringside_benchmark(matcher_bench ringside_matchers benchmark::benchmark)
ringside_benchmark(queue_bench ringside_bench_servers PkgConfig::hiredis)
ringside_benchmark(world_bench ringside_games ringside_room benchmark::benchmark)
ringside_benchmark(transport_bench ringside_bench_servers CLI11::CLI11 OpenSSL::Crypto)
target_include_directories(transport_bench PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_compile_options(transport_bench PRIVATE -O0)
add_dependencies(relay_bench relay_floor)
# It only reads flags, and optimising their parser would slow the build.
target_compile_options(relay_bench PRIVATE -O0)

ringside_benchmark(path_bench ringside_maps ringside_paths Boost::headers)
target_include_directories(path_bench PRIVATE ${PROJECT_SOURCE_DIR}/tests)
# The pathfinder is always optimised, so its rival must be too.
target_compile_options(path_bench PRIVATE -O2)
target_compile_definitions(path_bench PRIVATE NDEBUG)
