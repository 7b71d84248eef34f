# Another project, which uses the installed package.
cmake_minimum_required(VERSION 3.18)
project(consumer CXX)
find_package(cacheprobe 0.1 REQUIRED COMPONENTS library)

cacheprobe_get(l1_line l1.line --run h100)
add_custom_command(OUTPUT h100.hpp COMMAND cacheprobe::program table h100 --format header --namespace h100 > h100.hpp)

# Not .cpp, which the Makefile would take for a test of its own.
add_executable(consumer main.cxx h100.hpp)
target_compile_definitions(consumer PRIVATE L1_LINE=${l1_line})
target_include_directories(consumer PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(consumer PRIVATE cacheprobe::cacheprobe)

if(CMAKE_CUDA_COMPILER)
  set(CMAKE_CUDA_ARCHITECTURES 80)
  enable_language(CUDA)
  add_library(fir OBJECT "${EXAMPLES}/fir.cu")
  target_link_libraries(fir PRIVATE cacheprobe::placement)
endif()
