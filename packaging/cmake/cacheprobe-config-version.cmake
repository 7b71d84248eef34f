file(STRINGS "${CMAKE_CURRENT_LIST_DIR}/../../../include/cacheprobe/version.hpp" definition REGEX "^#define")
string(REGEX MATCH "[0-9]+(\\.[0-9]+)+" PACKAGE_VERSION "${definition}")

# The interface only grows, so any later release will do.
if(PACKAGE_VERSION VERSION_GREATER_EQUAL PACKAGE_FIND_VERSION)
  set(PACKAGE_VERSION_COMPATIBLE TRUE)
endif()
if(PACKAGE_VERSION VERSION_EQUAL PACKAGE_FIND_VERSION)
  set(PACKAGE_VERSION_EXACT TRUE)
endif()
