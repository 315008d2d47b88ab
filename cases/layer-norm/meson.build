kernels = files('original.cu', 'fused.cu')
library_sources = files('optimized.cu', 'long_rows.cu', 'entry.cpp')
