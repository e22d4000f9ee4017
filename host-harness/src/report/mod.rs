//! A sweep and its plan as one HTML page.
