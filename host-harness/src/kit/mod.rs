//! The test kit: a reference model, strategies, and the comparison between a worker and the model.
