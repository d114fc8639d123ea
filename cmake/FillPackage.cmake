# Run by cpack before it packs a folder. Adds the licence notices of other projects' code, and fills a source archive.
cmake_policy(VERSION 3.21)

# write_notices(<folder> <opening text> <path>...): writes <folder>/copyright, with the notices that apply to those paths.
# They come from the Debian packages that own the paths, or from the source archive that this build was made from.
function(write_notices folder copyright)
  string(APPEND copyright "The folder common-licenses, beside this file, has the licences that the notices refer to.\n")
  set(notices "")
  foreach(path IN LISTS ARGN)
    cmake_path(IS_PREFIX CPACK_RENDERSCALE_CARRIED_HEADERS "${path}" is_carried)
    if(is_carried)
      list(APPEND notices "${CPACK_RENDERSCALE_CARRIED_HEADERS}/copyright")
      continue()
    endif()
    file(REAL_PATH "${path}" path)
    execute_process(COMMAND dpkg-query --search "${path}" OUTPUT_VARIABLE owner ERROR_QUIET)
    string(REGEX MATCH "^[^:,]+" package "${owner}")
    if(NOT package)
      message(FATAL_ERROR "Can't find the licence of ${path}, which is from no Debian package")
    endif()
    list(APPEND notices "/usr/share/doc/${package}/copyright")
  endforeach()

  list(REMOVE_DUPLICATES notices)
  foreach(file IN LISTS notices)
    file(READ "${file}" notice)
    string(REGEX REPLACE ".*/([^/]+)/copyright" "\\1" package "${file}")
    string(APPEND copyright "\n======== ${package} ========\n\n${notice}")
  endforeach()
  file(WRITE "${folder}/copyright" "${copyright}")

  string(REGEX MATCHALL "/usr/share/common-licenses/[A-Za-z0-9.-]*[A-Za-z0-9]" licences "${copyright}")
  file(COPY ${licences} DESTINATION "${folder}/common-licenses" FOLLOW_SYMLINK_CHAIN)
endfunction()

# copy_file(<name> <from folder> <to folder>): the name may have folders in it.
function(copy_file name from to)
  configure_file("${from}/${name}" "${to}/${name}" COPYONLY)
endfunction()

# carry_headers(<file> <folder>): copies the LLVM and SPIR-V headers that the file includes, directly or not. It reads
# the text and ignores #if, where a compiler would miss the headers that only another platform includes.
function(carry_headers file folder)
  set(directive "^[ \t]*#[ \t]*include[ \t]*[<\"]((llvm|llvm-c|spirv)/[^>\"]+)")
  file(STRINGS "${file}" lines REGEX "${directive}")
  foreach(line IN LISTS lines)
    if(NOT line MATCHES "${directive}")
      continue()
    endif()
    set(header "${CMAKE_MATCH_1}")
    set(from "${CPACK_RENDERSCALE_LLVM_INCLUDE_DIR}")
    if(CMAKE_MATCH_2 STREQUAL "spirv")
      set(from "${CPACK_RENDERSCALE_SPIRV_INCLUDE_DIR}")
    endif()
    if(NOT EXISTS "${folder}/${header}")
      copy_file("${header}" "${from}" "${folder}")
      carry_headers("${folder}/${header}" "${folder}")
    endif()
  endforeach()
endfunction()

# fill_source_archive(<folder>): with the files that git tracks, and the headers that the patcher takes from others.
function(fill_source_archive folder)
  execute_process(COMMAND git -c core.quotePath=false ls-files WORKING_DIRECTORY "${CPACK_RENDERSCALE_SOURCE_DIR}"
    OUTPUT_VARIABLE files OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(NOT files OR NOT CPACK_RENDERSCALE_PATCHER_BUILT_FROM)
    message(FATAL_ERROR "A source archive is made from a git checkout, configured with RENDERSCALE_BUILD_PATCHER on")
  endif()
  cmake_path(GET CPACK_RENDERSCALE_CARRIED_HEADERS FILENAME carried)
  string(REPLACE "\n" ";" files "${files}")
  foreach(file IN LISTS files)
    copy_file("${file}" "${CPACK_RENDERSCALE_SOURCE_DIR}" "${folder}")
    if(file MATCHES "^(ir|passes)/")
      carry_headers("${folder}/${file}" "${folder}/${carried}")
    endif()
  endforeach()
  write_notices("${folder}/${carried}" "These headers are unchanged copies from the Debian packages below.\n"
    ${CPACK_RENDERSCALE_PATCHER_BUILT_FROM})
endfunction()

if(CPACK_INSTALL_CMAKE_PROJECTS)
  file(READ "${CPACK_RESOURCE_FILE_LICENSE}" licence)
  write_notices("${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}/${CPACK_RENDERSCALE_DOCDIR}"
    "${licence}\nThe binaries also hold code from the Debian packages below.\n"
    ${CPACK_RENDERSCALE_BUILT_FROM} ${CPACK_RENDERSCALE_PATCHER_BUILT_FROM})
else()
  fill_source_archive("${CPACK_TEMPORARY_DIRECTORY}")
endif()
