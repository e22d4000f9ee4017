#![doc = include_str!("../README.md")]
#![no_std]
#![forbid(unsafe_code)]

#[cfg(feature = "embassy-sync")]
pub mod embassy;
#[cfg(feature = "embedded-graphics")]
pub mod graphics;
#[cfg(feature = "embedded-sdmmc")]
pub mod sdmmc;
