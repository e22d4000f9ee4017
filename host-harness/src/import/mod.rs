//! Cities from the files that publishers ship.
