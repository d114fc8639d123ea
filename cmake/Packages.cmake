# What `cpack` makes of the install rules: a tarball and a Debian package.
set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_VENDOR "The renderscale authors")
set(CPACK_PACKAGE_CONTACT ${CPACK_PACKAGE_VENDOR})
set(CPACK_PACKAGE_DESCRIPTION "A shader patcher, a runtime for scaled render targets and a frame pacer:
the libraries, their headers and the command-line tool.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "glslang-dev, libspirv-cross-c-shared-dev, libvulkan-dev, spirv-tools")
include(CPack)
