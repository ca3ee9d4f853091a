//! Arguments that several functions take, and the errors for wrong ones.

use std::{fmt::Display, ops::RangeInclusive};

use pyo3::{
    exceptions::{PyTypeError, PyValueError},
    prelude::*,
};
use uttt_core::Variant;

pub fn value_error(cause: impl Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

pub fn variant(name: &str) -> PyResult<Variant> {
    name.parse().map_err(value_error)
}

/// The low 64 bits of any whole number, or else a random seed.
pub fn seed(given: Option<&Bound<'_, PyAny>>) -> PyResult<u64> {
    let Some(given) = given else { return Ok(rand::random()) };
    let whole = || given.py().import("operator")?.call_method1("index", (given,));
    let refuse = |_| PyTypeError::new_err(format!("seed must be a whole number, not {given:?}"));
    given.extract().or_else(|_: PyErr| whole().map_err(refuse)?.bitand(u64::MAX)?.extract())
}

pub fn not_negative(name: &str, number: i64) -> PyResult<u64> {
    number.try_into().map_err(|_| value_error(format!("{name} must be 0 or more, not {number}")))
}

pub fn within<T: PartialOrd + Display>(name: &str, number: T, range: RangeInclusive<T>) -> PyResult<T> {
    if range.contains(&number) {
        return Ok(number);
    }
    Err(value_error(format!("{name} must be from {} to {}, not {number}", range.start(), range.end())))
}

/// By default, one for each core.
pub fn threads(given: Option<i64>) -> PyResult<usize> {
    given.map_or(Ok(engine::Limits::default().threads), |count| {
        Ok(within("threads", count, 1..=1024)? as usize)
    })
}

/// Raises an error in a bot that is being graded.
pub fn ensure_engine() -> PyResult<()> {
    engine::ensure_available().map_err(|why| pyo3::exceptions::PyRuntimeError::new_err(why.to_string()))
}
