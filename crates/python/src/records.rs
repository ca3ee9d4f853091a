//! Files of records.

use std::io::{self, BufReader, Read};

use parking_lot::Mutex;
use pyo3::{prelude::*, types::PyBytes};
use terminal::RecordReader;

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
pub struct RecordFile(Mutex<RecordReader<BufReader<Box<dyn Read + Send>>>>);

#[pymethods]
impl RecordFile {
    #[new]
    fn new(file: Py<PyAny>) -> Self {
        let text: Box<dyn Read + Send> = Box::new(terminal::decode_stream(PythonFile(file)));
        Self(Mutex::new(RecordReader::new(BufReader::new(text))))
    }

    fn __iter__(slf: Bound<'_, Self>) -> Bound<'_, Self> {
        slf
    }

    fn __next__(&mut self) -> PyResult<Option<String>> {
        let game = self.0.get_mut().next_game().map_err(value_error)?;
        game.map(|(record, _)| serde_json::to_string(&record).map_err(value_error)).transpose()
    }

    /// Whether the file ended in half a record.
    #[getter]
    fn is_truncated(&self) -> bool {
        self.0.lock().is_truncated()
    }
}
