# What find_package(cacheprobe) gives. docs/scripting.md has examples.
#
#   cacheprobe::program      the program
#   cacheprobe::placement    cacheprobe/placement.cuh, which needs no library
#   cacheprobe::cacheprobe   the library; ask for the component `library`, since only `make install` installs it
#   cacheprobe_get(VARIABLE FIGURE [FLAG...])   sets the variable to what `cacheprobe get` prints

get_filename_component(_cacheprobe_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

if(NOT TARGET cacheprobe::program)
  add_executable(cacheprobe::program IMPORTED)
  set_target_properties(cacheprobe::program PROPERTIES IMPORTED_LOCATION "${_cacheprobe_prefix}/bin/cacheprobe")

  add_library(cacheprobe::placement INTERFACE IMPORTED)
  target_include_directories(cacheprobe::placement INTERFACE "${_cacheprobe_prefix}/include")
  # An older CMake refuses this in a project that has not enabled CUDA. C++17 is nvcc's default with g++ 11 or later.
  if(CMAKE_VERSION VERSION_GREATER_EQUAL 3.22)
    target_compile_features(cacheprobe::placement INTERFACE cuda_std_17)
  endif()

  include("${CMAKE_CURRENT_LIST_DIR}/cacheprobe-library.cmake" OPTIONAL)
endif()

foreach(_cacheprobe_component IN LISTS cacheprobe_FIND_COMPONENTS)
  if(_cacheprobe_component STREQUAL "library" AND TARGET cacheprobe::cacheprobe)
    set(cacheprobe_library_FOUND TRUE)
  elseif(cacheprobe_FIND_REQUIRED_${_cacheprobe_component})
    set(cacheprobe_FOUND FALSE)
    set(cacheprobe_NOT_FOUND_MESSAGE "The cacheprobe in ${_cacheprobe_prefix} has no component \
'${_cacheprobe_component}'. The only component is 'library', which `make install` installs.")
  endif()
endforeach()
unset(_cacheprobe_prefix)

function(cacheprobe_get variable figure)
  get_target_property(program cacheprobe::program IMPORTED_LOCATION)
  execute_process(COMMAND "${program}" get "${figure}" ${ARGN}
                  WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
                  RESULT_VARIABLE status OUTPUT_VARIABLE value OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "`cacheprobe get ${figure}` failed, for the reason above.")
  endif()
  set(${variable} "${value}" PARENT_SCOPE)
endfunction()
