opscope_layer(quantize PUBLIC opscope_run PRIVATE Eigen3::Eigen)

# Eigen is a hundred times slower unoptimised, so these are optimised in every build.
if(unoptimised)
    set_source_files_properties(calibration/block_algebra.cpp calibration/value_statistics.cpp PROPERTIES
        COMPILE_OPTIONS "-O2;-ftree-vectorize" COMPILE_DEFINITIONS EIGEN_MPL2_ONLY SKIP_PRECOMPILE_HEADERS ON)
endif()
