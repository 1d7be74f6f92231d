# The .deb and the .tar.gz that `./dev package` makes of the install tree.

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_NAME opscope)
set(CPACK_PACKAGE_FILE_NAME opscope-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The Opscope project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "inspector and converter for neural networks")
set(CPACK_PACKAGE_DESCRIPTION "\
Opscope opens ONNX, .ort, LiteRT and TensorFlow models, and shows which nodes a
target runs and why not. It runs, compares and quantizes models, and converts
them to LiteRT's .tflite and DNNLibrary's .daq.")
set(CPACK_STRIP_FILES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_COMPRESSION_TYPE gzip)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What is loaded at run time, where dpkg-shlibdeps cannot see it.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "qt6-qpa-plugins, fonts-dejavu-core")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "fonts-wqy-microhei | fonts-noto-cjk, qt6-image-formats-plugins")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS qt6-wayland)

include(CPack)
