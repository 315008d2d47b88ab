kernels = files('original.cu', 'squares.cu', 'optimized.cu', 'runs.cu')
