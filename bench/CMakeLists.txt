find_package(benchmark REQUIRED)

ringside_library(bench SOURCES cpu.cpp LINKS ringside_shm benchmark::benchmark)
target_include_directories(ringside_bench PUBLIC ${PROJECT_SOURCE_DIR})

ringside_library(bench_servers
    SOURCES capacity.cpp command.cpp floor_adapter.cpp load.cpp memory.cpp relay_report.cpp ringside_adapter.cpp
            ringside_host.cpp server_program.cpp
    LINKS ringside_bench ringside_client nlohmann_json::nlohmann_json OpenSSL::Crypto)

ringside_library(bench_peers
    SOURCES colyseus_adapter.cpp nats_adapter.cpp
    LINKS ringside_bench_servers PkgConfig::httplib)

function(ringside_benchmark name)
    add_executable(${name} ${name}.cpp)
    target_link_libraries(${name} PRIVATE ${ARGN})
    ringside_warnings(${name})
endfunction()

ringside_benchmark(ring_bench ringside_bench)
ringside_benchmark(relay_floor ringside_base PkgConfig::uring)
ringside_benchmark(relay_bench ringside_bench_peers CLI11::CLI11)
ringside_benchmark(idle_bench ringside_bench_servers)
ringside_benchmark(misbehaving_bench ringside_bench_servers)
ringside_benchmark(big_bench ringside_bench_servers CLI11::CLI11)
ringside_benchmark(overload_bench ringside_bench_servers)
ringside_benchmark(commands_bench ringside_bench_servers ringside_persist CLI11::CLI11)
ringside_benchmark(hosts_bench ringside_bench_servers ringside_persist)
ringside_benchmark(sdk_bench ringside_bench_servers)
ringside_benchmark(login_bench ringside_bench_servers)
ringside_benchmark(queue_bench ringside_bench_servers PkgConfig::hiredis)
ringside_benchmark(transport_bench ringside_bench_servers CLI11::CLI11)
ringside_benchmark(codec_bench ringside_base benchmark::benchmark)
ringside_benchmark(matcher_bench ringside_matchers benchmark::benchmark)
ringside_benchmark(world_bench ringside_games ringside_room benchmark::benchmark)
add_dependencies(relay_bench relay_floor)

# These only start and watch other programs, and optimising their parsers would slow the build.
foreach(name big commands hosts login overload relay transport)
    target_compile_options(${name}_bench PRIVATE -O0)
endforeach()

# scripts/bench --peers installs these two.
pkg_check_modules(zmq QUIET IMPORTED_TARGET libzmq)
find_package(iceoryx_binding_c QUIET)
if(zmq_FOUND AND iceoryx_binding_c_FOUND)
    add_executable(ring_peers_bench ring_bench.cpp)
    target_link_libraries(ring_peers_bench PRIVATE ringside_bench PkgConfig::zmq iceoryx_binding_c::iceoryx_binding_c)
    target_compile_definitions(ring_peers_bench PRIVATE RINGSIDE_RING_PEERS)
    ringside_warnings(ring_peers_bench)
endif()

ringside_benchmark(path_bench ringside_maps ringside_paths Boost::headers)
target_include_directories(path_bench PRIVATE ${PROJECT_SOURCE_DIR}/tests)
# The pathfinder is always optimised, so its rival must be too.
target_compile_options(path_bench PRIVATE -O2)
target_compile_definitions(path_bench PRIVATE NDEBUG)
