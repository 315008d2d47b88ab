kernels = files('original.cu', 'register_sum.cu', 'tiled.cu')
library_sources = files(
  'optimized.cu',
  'library/short_rows.cu',
  'library/few_rows.cu',
  'library/teams.cu',
  'library/split.cu',
  'library/warp_products.cu',
  'library/marked_tiles.cu',
  'library/dispatch.cu',
  'library/entry.cpp',
)
library_code = sm_90a_code
if cublas.found()
  kernels += files('evidence/cublas_peer.cu')
  vendor_libraries = [cublas]
endif
exercises = 2
