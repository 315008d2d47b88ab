kernels = files('original.cu', 'fused.cu')
library_sources = files(
  'optimized.cu',
  'library/narrow_rows.cu',
  'library/long_rows.cu',
  'library/bands.cu',
  'library/dispatch.cpp',
  'library/entry.cpp',
)
exercises = 2
