kernels = files('original.cu', 'padded.cu', 'wide_tile.cu', 'experiments.cu')
library_sources = files('optimized.cu', 'singles.cu', 'thin.cu', 'entry.cpp')
if cublas.found()
  kernels += files('cublas_peer.cpp')
  vendor_libraries = [cublas]
endif
