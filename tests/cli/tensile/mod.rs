//! Tensile
