// understudy._native: each function of the library, with the interpreter's lock released. See _native.pyi.
#include "python/native/objects.h"

#include <array>
#include <atomic>
#include <future>

namespace understudy::python {
namespace {

/// Does `work` on another thread, so that this one can notice Ctrl+C and call `listener`, which may be None.
template <class Work>
Object unlocked(PyObject* listener, Work work) {
    constexpr std::chrono::milliseconds pause(20);
    std::atomic<float> done = 0;
    std::atomic<bool> wanted = true;
    auto task = std::async(std::launch::async, work, api::Progress([&](float fraction) {
                               done = fraction;
                               return wanted.load();
                           }));
    for (bool ready = false; !ready;) {
        PyThreadState* const thread = PyEval_SaveThread();
        ready = task.wait_for(pause) == std::future_status::ready;
        PyEval_RestoreThread(thread);
        if (wanted && PyErr_CheckSignals() == 0 && listener != Py_None)
            Py_DecRef(PyObject_CallFunction(listener, "d", ready ? 1.0 : done.load()));
        wanted = PyErr_Occurred() == nullptr;
    }
    if (!wanted)
        throw PythonError();
    return objectOf(task.get());
}

/// The arguments of a call, whose tuple keeps them alive.
struct Arguments {
    PyObject* tuple;

    PyObject* operator[](Py_ssize_t index) const { return item(tuple, index).get(); }
};

std::span<const float> floatsOf(PyObject* bytes) {
    const std::string_view data = bytesOf(bytes);
    return {reinterpret_cast<const float*>(data.data()), data.size() / sizeof(float)};
}

Object load(Arguments in) {
    return unlocked(in[2], [source = textOf(in[0]), settings = settingsOf(in[1])](const api::Progress& progress) {
        return api::load(source, settings, progress);
    });
}

Object loadArrays(Arguments in) {
    return unlocked(in[3], [bytes = bytesOf(in[0]), name = textOf(in[1]), settings = settingsOf(in[2])](
                               const api::Progress&) { return api::loadArrays(bytes, name, settings); });
}

Object loadRotations(Arguments in) {
    const api::Rotations rotations{
        listOf(in[0], textOf), listOf(in[1], [](PyObject* one) { return static_cast<int>(PyLong_AsLong(one)); }),
        floatsOf(in[2]),       floatsOf(in[3]),
        floatsOf(in[4]),       PyFloat_AsDouble(in[5])};
    if (PyErr_Occurred() != nullptr)
        throw PythonError();
    return unlocked(in[7], [&, settings = settingsOf(in[6])](const api::Progress&) {
        return api::loadRotations(rotations, settings);
    });
}

Object edit(Arguments in) {
    return unlocked(in[2], [take = takeOf(in[0]), settings = settingsOf(in[1])](const api::Progress& progress) {
        return api::edit(take, settings, progress);
    });
}

Object retarget(Arguments in) {
    return unlocked(in[3],
                    [take = sourceOf(in[0]), character = sourceOf(in[1]), settings = settingsOf(in[2])](
                        const api::Progress& progress) { return api::retarget(take, character, settings, progress); });
}

Object save(Arguments in) {
    const std::string name = textOf(in[1]);
    return unlocked(in[3], [take = takeOf(in[0]), file = std::u8string(name.begin(), name.end()),
                            settings = settingsOf(in[2])](const api::Progress& progress) {
        return api::save(take, file, settings, progress);
    });
}

Object live(Arguments in) {
    return unlocked(Py_None, [performer = takeOf(in[0]), character = takeOf(in[1]), settings = settingsOf(in[2])](
                                 const api::Progress&) { return api::live(performer, character, settings); });
}

/// It keeps the lock, as a frame takes less time than a change of threads, and two threads must not share a state.
Object step(Arguments in) {
    const double seconds = PyFloat_AsDouble(in[3]);
    if (PyErr_Occurred() != nullptr)
        throw PythonError();
    return objectOf(liveOf(in[0]).step(floatsOf(in[1]), floatsOf(in[2]), seconds));
}

template <auto Measure>
Object measure(Arguments in) {
    return unlocked(Py_None, [take = takeOf(in[0])](const api::Progress& progress) { return Measure(take, progress); });
}

template <auto Getter>
Object get(Arguments in) {
    return unlocked(Py_None, [take = takeOf(in[0])](const api::Progress&) { return (take.*Getter)(); });
}

Object eulerAngles(Arguments in) {
    return unlocked(Py_None, [take = takeOf(in[0]), order = textOf(in[1])](const api::Progress&) {
        return take.eulerAngles(order);
    });
}

Object settings(Arguments in) {
    std::vector<api::SettingInfo> all;
    for (const api::SettingGroup& group : api::settingsOf(static_cast<api::Operation>(PyLong_AsLong(in[0]))))
        all.insert(all.end(), group.settings.begin(), group.settings.end());
    return objectOf(all);
}

template <Object (*Function)(Arguments)>
constexpr PyMethodDef method(const char* name) {
    const auto call = [](PyObject* /*module*/, PyObject* arguments) -> PyObject* {
        try {
            return Function({arguments}).release();
        } catch (const PythonError&) {
            return nullptr;
        } catch (const std::bad_alloc&) {
            return PyErr_NoMemory();
        } catch (const std::exception& error) {
            PyErr_SetString(PyExc_RuntimeError, error.what());
            return nullptr;
        }
    };
    return {name, call, METH_VARARGS, nullptr};
}

} // namespace
} // namespace understudy::python

PyMODINIT_FUNC PyInit__native() { // NOLINT(bugprone-reserved-identifier,readability-identifier-naming)
    using namespace understudy::python;
    namespace api = understudy::api;
    static std::array methods{method<load>("load"),
                              method<loadArrays>("load_arrays"),
                              method<loadRotations>("load_rotations"),
                              method<edit>("edit"),
                              method<retarget>("retarget"),
                              method<save>("save"),
                              method<live>("live"),
                              method<step>("step"),
                              method<measure<api::report>>("report"),
                              method<measure<api::contacts>>("contacts"),
                              method<get<&api::Take::infoJson>>("info"),
                              method<get<&api::Take::roles>>("roles"),
                              method<get<&api::Take::local>>("local"),
                              method<get<&api::Take::world>>("world"),
                              method<get<&api::Take::rest>>("rest"),
                              method<get<&api::Take::restWorld>>("rest_world"),
                              method<get<&api::Take::company>>("company"),
                              method<eulerAngles>("euler_angles"),
                              method<settings>("settings"),
                              PyMethodDef{}};
    static PyModuleDef module{PyModuleDef_HEAD_INIT, "_native", nullptr, 0, methods.data()};
    return PyModule_Create(&module);
}
