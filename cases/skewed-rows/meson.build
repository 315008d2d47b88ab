kernels = files('original.cu', 'three_kernels.cu', 'optimized.cu', 'evidence/gathers_alone.cu')
if cusparse.found()
  kernels += files('evidence/cusparse_peer.cpp')
  vendor_libraries = [cusparse]
endif
exercises = 2
