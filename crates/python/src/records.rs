//! Files of records.

use std::io::{self, Read};

use parking_lot::Mutex;
use pyo3::{prelude::*, types::PyBytes};
use terminal::{ReadError, Records};

use crate::arguments::value_error;

/// A binary file that Python has opened, so that its errors and its paths are Python's usual ones.
struct PythonFile(Py<PyAny>);

impl Read for PythonFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        Python::attach(|py| {
            let chunk = self.0.bind(py).call_method1("read", (buffer.len(),))?;
            chunk.cast::<PyBytes>().map_err(PyErr::from)?.as_bytes().read(buffer)
        })
    }
}

/// Yields each record's JSON, with the game checked and the defaults filled in.
#[pyclass(module = "uttt._native")]
pub struct RecordFile {
    records: Mutex<Records<'static>>,
    /// Whether the file ended in half a record.
    #[pyo3(get)]
    is_truncated: bool,
}

#[pymethods]
impl RecordFile {
    #[new]
    fn new(file: Py<PyAny>) -> PyResult<Self> {
        let records = terminal::read_records(PythonFile(file), None).map_err(value_error)?;
        Ok(Self { records: Mutex::new(records), is_truncated: false })
    }

    fn __iter__(slf: Bound<'_, Self>) -> Bound<'_, Self> {
        slf
    }

    fn __next__(&mut self) -> PyResult<Option<String>> {
        let next = self.records.get_mut().next();
        self.is_truncated |= matches!(next, Some(Err(ReadError::CutOff(_))));
        let Some(text) = next.filter(|_| !self.is_truncated) else { return Ok(None) };
        let (record, _) = text.and_then(|text| text.parse()).map_err(value_error)?;
        serde_json::to_string(&record).map(Some).map_err(value_error)
    }
}
