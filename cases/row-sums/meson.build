kernels = files('original.cu', 'block_per_row.cu', 'warp_per_row.cu', 'experiments.cu')
library_sources = files('optimized.cu', 'entry.cpp')
if cublas.found()
  kernels += files('cublas_peer.cpp')
  vendor_libraries = [cublas]
endif
