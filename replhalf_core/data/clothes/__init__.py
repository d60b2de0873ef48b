"""Fashion-MNIST's trousers and sneakers: the images, their licence, and how they were reduced."""
