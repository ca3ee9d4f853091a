//! The state of an object as bytes, for `copy` and `pickle`.

use pyo3::{
    prelude::*,
    types::{PyBytes, PyTuple},
};
use serde::{Serialize, de::DeserializeOwned};

use crate::arguments::value_error;

/// What `__reduce__` returns for an object whose class has a static method `_restore(format, state)`.
pub fn reduce<'py>(
    object: &Bound<'py, PyAny>,
    format: u32,
    state: &impl Serialize,
) -> PyResult<Bound<'py, PyTuple>> {
    let bytes = PyBytes::new(object.py(), &postcard::to_stdvec(state).map_err(value_error)?);
    (object.get_type().getattr("_restore")?, (format, bytes)).into_pyobject(object.py())
}

pub fn read<T: DeserializeOwned>(known_format: u32, format: u32, state: &[u8]) -> PyResult<T> {
    if format != known_format {
        return Err(value_error(format!("this was pickled in format {format}, by a later release of uttt")));
    }
    postcard::from_bytes(state).map_err(|error| value_error(format!("this pickle is damaged: {error}")))
}
