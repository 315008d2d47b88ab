kernels = files('original.cu', 'fused.cu')
library_sources = files('optimized.cu', 'short_rows.cu', 'long_rows.cu', 'entry.cpp')
