# Run by cpack. The binaries hold other projects' code, whose licences ask that their notices go along. It takes them
# from the Debian packages that own the paths in CPACK_RENDERSCALE_BUILT_FROM.
set(folder "${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}/${CPACK_RENDERSCALE_DOCDIR}")

file(READ "${CPACK_RESOURCE_FILE_LICENSE}" copyright)
string(APPEND copyright "
The binaries also hold code from the Debian packages below. The folder common-licenses, beside this file, has the
licences that they refer to.
")
foreach(path IN LISTS CPACK_RENDERSCALE_BUILT_FROM)
  file(REAL_PATH "${path}" path)
  execute_process(COMMAND dpkg-query --search "${path}" OUTPUT_VARIABLE owner ERROR_QUIET)
  string(REGEX MATCH "^[^:,]+" package "${owner}")
  if(NOT package)
    message(FATAL_ERROR "Can't find the licence of ${path}, which is from no Debian package")
  endif()
  file(READ "/usr/share/doc/${package}/copyright" notice)
  string(APPEND copyright "\n======== ${package} ========\n\n${notice}")
endforeach()
file(WRITE "${folder}/copyright" "${copyright}")

string(REGEX MATCHALL "/usr/share/common-licenses/[A-Za-z0-9.-]*[A-Za-z0-9]" licences "${copyright}")
file(COPY ${licences} DESTINATION "${folder}/common-licenses" FOLLOW_SYMLINK_CHAIN)
