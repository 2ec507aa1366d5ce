#include "python/native/objects.h"

namespace understudy::python {
namespace {

constexpr const char* takeCapsule = "understudy.Take";

api::Setting settingOf(PyObject* pair) {
    return {textOf(item(pair, 0).get()), listOf(item(pair, 1).get(), sourceOf)};
}

} // namespace

Object item(PyObject* sequence, Py_ssize_t index) {
    return Object(PySequence_GetItem(sequence, index));
}

std::string_view bytesOf(PyObject* bytes) {
    char* data = nullptr;
    Py_ssize_t size = 0;
    if (PyBytes_AsStringAndSize(bytes, &data, &size) != 0)
        throw PythonError();
    return {data, static_cast<std::size_t>(size)};
}

std::string textOf(PyObject* text) {
    return std::string(bytesOf(Object(PyUnicode_AsEncodedString(text, "utf-8", "surrogateescape")).get()));
}

const api::Take& takeOf(PyObject* capsule) {
    const void* take = PyCapsule_GetPointer(capsule, takeCapsule);
    if (take == nullptr)
        throw PythonError();
    return *static_cast<const api::Take*>(take);
}

api::Source sourceOf(PyObject* value) {
    if (PyCapsule_IsValid(value, takeCapsule) != 0)
        return takeOf(value);
    return textOf(value);
}

api::Settings settingsOf(PyObject* sequence) {
    return listOf(sequence, settingOf);
}

Object objectOf(const std::string& text) {
    return Object(PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "surrogateescape"));
}

Object objectOf(const std::filesystem::path& file) {
    const std::u8string text = file.u8string();
    return objectOf(std::string(text.begin(), text.end()));
}

Object objectOf(const api::Take& take) {
    const auto destroy = [](PyObject* capsule) {
        delete static_cast<api::Take*>(PyCapsule_GetPointer(capsule, takeCapsule));
    };
    return Object(PyCapsule_New(new api::Take(take), takeCapsule, destroy));
}

Object objectOf(const api::Cure& cure) {
    return Object(
        Py_BuildValue("OOO", objectOf(cure.action).get(), objectOf(cure.setting).get(), objectOf(cure.value).get()));
}

Object objectOf(const api::Message& message) {
    return Object(Py_BuildValue("iOnOOO", static_cast<int>(message.kind), objectOf(message.file).get(),
                                static_cast<Py_ssize_t>(message.line), objectOf(message.cause).get(),
                                objectOf(message.cures).get(), objectOf(message.setting).get()));
}

Object objectOf(const api::Poses& poses) {
    return Object(Py_BuildValue("KNNN", static_cast<unsigned long long>(reinterpret_cast<std::uintptr_t>(poses.data)),
                                PyLong_FromSize_t(poses.frames), PyLong_FromSize_t(poses.joints),
                                PyLong_FromSize_t(poses.stride)));
}

Object objectOf(const api::SettingInfo& setting) {
    return Object(Py_BuildValue("sss", setting.name.c_str(), setting.values.c_str(), setting.help.c_str()));
}

} // namespace understudy::python
