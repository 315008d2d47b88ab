kernels = files('original.cu', 'block_per_row.cu', 'warp_per_row.cu', 'evidence/experiments.cu')
library_sources = files(
  'optimized.cu',
  'library/one_batch.cu',
  'library/dispatch.cu',
  'library/entry.cpp',
)
if cublas.found()
  kernels += files('evidence/cublas_peer.cpp')
  vendor_libraries = [cublas]
endif
exercises = 3
