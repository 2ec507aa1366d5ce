#include "python/native/objects.h"

namespace understudy::python {
namespace {

constexpr const char* takeCapsule = "understudy.Take";
constexpr const char* liveCapsule = "understudy.Live";

template <class Value>
Object capsuleOf(const Value& value, const char* name) {
    const auto destroy = [](PyObject* capsule) {
        delete static_cast<Value*>(PyCapsule_GetPointer(capsule, PyCapsule_GetName(capsule)));
    };
    return Object(PyCapsule_New(new Value(value), name, destroy));
}

template <class Value>
const Value& inCapsule(PyObject* capsule, const char* name) {
    const void* value = PyCapsule_GetPointer(capsule, name);
    if (value == nullptr)
        throw PythonError();
    return *static_cast<const Value*>(value);
}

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
    return inCapsule<api::Take>(capsule, takeCapsule);
}

const api::Live& liveOf(PyObject* capsule) {
    return inCapsule<api::Live>(capsule, liveCapsule);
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
    return capsuleOf(take, takeCapsule);
}

Object objectOf(const api::Live& live) {
    return capsuleOf(live, liveCapsule);
}

Object objectOf(const api::Live::Frame& frame) {
    std::vector<float> values;
    for (const api::Poses& poses : {frame.local, frame.world})
        for (std::size_t joint = 0; joint < poses.joints; ++joint)
            values.insert(values.end(), poses.rotation(0, joint), poses.position(0, joint) + 3);
    return objectOf(values);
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
