#pragma once

#define PY_SSIZE_T_CLEAN
#include "understudy/understudy.h"

#include <Python.h>

// Python's objects to the library's values, and back.
namespace understudy::python {

/// Python has an exception set, which is to reach the caller.
struct PythonError {};

/// Owns one reference.
class Object {
public:
    /// Throws PythonError for null.
    explicit Object(PyObject* owned) : object_(owned, Py_DecRef) {
        if (owned == nullptr)
            throw PythonError();
    }

    PyObject* get() const { return object_.get(); }
    PyObject* release() { return object_.release(); }

private:
    std::unique_ptr<PyObject, void (*)(PyObject*)> object_;
};

Object item(PyObject* sequence, Py_ssize_t index);
/// Of a bytes object, which outlives it.
std::string_view bytesOf(PyObject* bytes);
/// UTF-8, of a str.
std::string textOf(PyObject* text);
const api::Take& takeOf(PyObject* capsule);
/// Of a take's capsule or a str.
api::Source sourceOf(PyObject* value);
const api::Live& liveOf(PyObject* capsule);
/// From a sequence of (name, values).
api::Settings settingsOf(PyObject* sequence);

template <class Convert>
auto listOf(PyObject* sequence, Convert convert) {
    std::vector<std::invoke_result_t<Convert, PyObject*>> values;
    const Py_ssize_t size = PySequence_Size(sequence);
    if (size < 0)
        throw PythonError();
    values.reserve(size);
    for (Py_ssize_t i = 0; i < size; ++i)
        values.push_back(convert(item(sequence, i).get()));
    return values;
}

Object objectOf(const std::string& text);
Object objectOf(const std::filesystem::path& file);
Object objectOf(const api::Take& take);
Object objectOf(const api::Live& live);
/// Bytes of floats: the local pose and then the world's, each joints by 7.
Object objectOf(const api::Live::Frame& frame);
/// (action, setting, value).
Object objectOf(const api::Cure& cure);
/// (kind, file, line, cause, cures).
Object objectOf(const api::Message& message);
/// (address, frames, joints, stride).
Object objectOf(const api::Poses& poses);
/// (name, values, help).
Object objectOf(const api::SettingInfo& setting);

/// Numbers become bytes, and anything else a list.
template <class Value>
Object objectOf(const std::vector<Value>& values) {
    if constexpr (std::is_arithmetic_v<Value>) {
        return Object(PyBytes_FromStringAndSize(reinterpret_cast<const char*>(values.data()),
                                                static_cast<Py_ssize_t>(values.size() * sizeof(Value))));
    } else {
        Object list(PyList_New(0));
        for (const Value& value : values)
            if (PyList_Append(list.get(), objectOf(value).get()) != 0)
                throw PythonError();
        return list;
    }
}

/// (value or None, messages), of which the last is the error when there is no value.
template <class Value>
Object objectOf(api::Result<Value> result) {
    if (result.error)
        result.messages.push_back(*result.error);
    const Object value = result ? objectOf(*result) : Object(Py_BuildValue(""));
    return Object(Py_BuildValue("OO", value.get(), objectOf(result.messages).get()));
}

} // namespace understudy::python
