kernels = files('original.cu', 'padded.cu', 'wide_tile.cu', 'evidence/experiments.cu')
library_sources = files(
  'optimized.cu',
  'library/small.cu',
  'library/singles.cu',
  'library/narrow.cu',
  'library/thin.cu',
  'library/dispatch.cpp',
  'library/entry.cpp',
)
if cublas.found()
  kernels += files('evidence/cublas_peer.cpp')
  vendor_libraries = [cublas]
endif
exercises = 2
