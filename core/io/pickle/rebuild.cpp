#include "core/io/pickle/rebuild.h"

#include "core/base/bytes.h"
#include "core/base/limits.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <span>

namespace understudy {
namespace {

using Kind = DataValue::Kind;

/// A dtype and a storage are Objects of these names, whose `array` has their element type.
constexpr std::string_view dtypeClass = "numpy.dtype";
constexpr std::string_view storageClass = "torch.Storage";
constexpr std::string_view ndarrayClass = "numpy.ndarray";

using Rebuilt = std::optional<DataValue>;

DataValue objectNamed(std::string_view name, const NdArray* array = nullptr) {
    return {.kind = Kind::Object, .text = name, .array = array};
}

const NdArray* arrayOfObject(const DataValue& value, std::string_view className) {
    return value.kind == Kind::Object && value.text == className ? value.array : nullptr;
}

std::optional<ArrayShape> indicesIn(const DataValue& tuple) {
    if (tuple.kind != Kind::List || tuple.items.size() > mostArrayAxes)
        return std::nullopt;
    ArrayShape indices;
    for (const DataValue* item : tuple.items) {
        if (!item->index())
            return std::nullopt;
        indices.push_back(item->index().value_or(0));
    }
    return indices;
}

DataValue copyOf(const DataValue& value, DataStore& store) {
    store.spend(value.items.size());
    return value;
}

/// Protocols 0 to 2 have no bytes, and write each as the character with its code.
DataValue bytesFromLatin1(const DataValue& text, DataStore& store) {
    store.spend(text.text.size());
    std::string bytes;
    for (const char byte : text.text) {
        const auto code = static_cast<unsigned char>(byte);
        if ((code & 0xC0U) == 0x80U && !bytes.empty()) // The second of UTF-8's two bytes.
            bytes.back() = static_cast<char>(static_cast<unsigned char>(bytes.back()) << 6U | (code & 0x3FU));
        else
            bytes += byte;
    }
    return {.kind = Kind::Text, .text = store.keep(std::move(bytes))};
}

std::optional<NdArray> numpyArray(const DataValue& dtype, const DataValue& shape, bool fortranOrder,
                                  std::string_view bytes, DataStore& store) {
    const NdArray* const typed = arrayOfObject(dtype, dtypeClass);
    std::optional<ArrayShape> lengths = indicesIn(shape);
    if (typed == nullptr || !lengths)
        return std::nullopt;
    return denseArray(store, typed->type, std::move(*lengths), fortranOrder, [bytes] { return bytes; });
}

/// An array of objects, as lists within lists. `next` counts through its elements.
DataValue nestedLists(const DataValue& elements, std::span<const std::size_t> shape, std::size_t& next,
                      DataStore& store) {
    if (shape.empty())
        return copyOf(elements[next++], store);
    store.spend(shape.front());
    DataValue list{.kind = Kind::List};
    for (std::size_t i = 0; i < shape.front(); ++i)
        list.items.push_back(shape.size() == 1 ? &elements[next++]
                                               : &store.add(nestedLists(elements, shape.subspan(1), next, store)));
    return list;
}

DataValue dtypeOf(const ElementType& type, DataStore& store) {
    return objectNamed(dtypeClass, store.addArray({.store = &store, .type = type}).array);
}

Rebuilt rebuildDtype(const DataValue& arguments, const PickleContext& context) {
    constexpr std::size_t longestCode = 16;
    return dtypeOf(elementTypeOf(arguments[0].text.substr(0, longestCode), '<'), context.store);
}

/// (version, byte order, subarray, names, fields, bytes of an element, alignment, flags).
void setDtypeState(DataValue& dtype, const DataValue& state, DataStore& store) {
    ElementType type = dtype.array->type;
    type.bigEndian = state[1].text == ">";
    if (std::fmod(state[7].number, 2) != 0) // The lowest flag: objects, also as a field of a record.
        type = {ElementKind::Object};
    dtype = dtypeOf(type, store);
}

/// ([version,] shape, dtype, Fortran's order, elements).
void setArrayState(DataValue& object, const DataValue& state, DataStore& store) {
    const std::size_t first = state.items.size() == 4 ? 0 : 1;
    const DataValue& elements = state[first + 3];
    std::optional<NdArray> array =
        numpyArray(state[first + 1], state[first], state[first + 2].number != 0, elements.text, store);
    std::size_t next = 0;
    if (array && array->isSkipped() && array->count() == elements.items.size())
        object = nestedLists(elements, array->shape, next, store);
    else if (array && !array->isSkipped())
        object = store.addArray(std::move(*array));
}

void setJoblibState(DataValue& object, const DataValue& state, std::string_view& rest, const PickleContext& context) {
    DataStore& store = context.store;
    store.spend(state.items.size());
    std::optional<NdArray> array = numpyArray(state["dtype"], state["shape"], state["order"].text == "F", {}, store);
    if (!array)
        store.refuse("the pickle is damaged: an array of joblib's has no shape or no type");
    if (array->isSkipped()) {
        object = copyOf(unpickle(rest, {store, context.depth + 1}), store);
        return;
    }
    if (state["numpy_array_alignment_bytes"].kind == Kind::Number)
        takeBytes(rest, unsignedFrom(takeBytes(rest, 1, store)), store);
    array->bytes = [bytes = takeBytes(rest, array->count() * array->type.bytes, store)] { return bytes; };
    object = store.addArray(std::move(*array));
}

/// (bytes, dtype, shape, order[, the order of the axes]), in protocol 5.
Rebuilt rebuildFromBuffer(const DataValue& arguments, const PickleContext& context) {
    std::optional<NdArray> array =
        numpyArray(arguments[1], arguments[2], arguments[3].text == "F", arguments[0].text, context.store);
    if (!array || array->isSkipped())
        return std::nullopt;
    if (const std::optional<ArrayShape> axes = indicesIn(arguments[4])) {
        const NdArray stored = *array;
        for (std::size_t axis = 0; axis < stored.shape.size(); ++axis) {
            const auto place = static_cast<std::size_t>(std::ranges::find(*axes, axis) - axes->begin());
            if (axes->size() != stored.shape.size() || place == axes->size())
                return std::nullopt;
            array->shape[place] = stored.shape[axis];
            array->strides[place] = stored.strides[axis];
        }
    }
    return context.store.addArray(std::move(*array));
}

/// (dtype, bytes).
Rebuilt rebuildScalar(const DataValue& arguments, const PickleContext& context) {
    const std::optional<NdArray> array =
        numpyArray(arguments[0], {Kind::List}, false, arguments[1].text, context.store);
    if (array && array->isNumbers())
        return DataValue{Kind::Number, numberOf(*array)};
    if (array && array->isText() && array->type.bytes <= limits::nameBytes)
        return DataValue{.kind = Kind::Text, .text = context.store.keep(textOf(*array))};
    return std::nullopt;
}

/// (storage, offset, shape, strides, ...), counted in elements. A seventh argument marks a negated view.
Rebuilt rebuildTensor(const DataValue& arguments, const PickleContext& context) {
    const NdArray* const storage = arrayOfObject(arguments[0], storageClass);
    const std::optional<std::size_t> offset = arguments[1].index();
    const std::optional<ArrayShape> shape = indicesIn(arguments[2]);
    const std::optional<ArrayShape> strides = indicesIn(arguments[3]);
    if (storage == nullptr || !offset || !shape || !strides || shape->size() != strides->size() ||
        !arguments[6].items.empty())
        return std::nullopt;
    NdArray tensor = denseArray(context.store, storage->type, *shape, false, storage->bytes);
    tensor.offset = *offset * tensor.type.bytes;
    for (std::size_t axis = 0; axis < strides->size(); ++axis)
        tensor.strides[axis] = (*strides)[axis] * tensor.type.bytes;
    return context.store.addArray(std::move(tensor));
}

/// Outside its own files, PyTorch pickles a storage as the bytes of such a file.
Rebuilt rebuildNestedStorage(const DataValue& arguments, const PickleContext& context) {
    context.store.spend(arguments[0].text.size());
    return copyOf(unpickleAll(arguments[0].text, context.store, context.depth + 1), context.store);
}

/// (function, class, arguments, state), for a tensor that has attributes.
Rebuilt rebuildTensorSubclass(const DataValue& arguments, const PickleContext& context) {
    return arguments[0].text == "torch._utils._rebuild_tensor_v2" ? rebuildTensor(arguments[2], context) : std::nullopt;
}

Rebuilt firstArgument(const DataValue& arguments, const PickleContext& context) {
    return copyOf(arguments[0], context.store);
}

Rebuilt rebuildList(const DataValue& arguments, const PickleContext& context) {
    return arguments[0].kind == Kind::List ? copyOf(arguments[0], context.store) : DataValue{Kind::List};
}

/// Python 2 gave an OrderedDict its items as a list of pairs.
Rebuilt rebuildDict(const DataValue& arguments, const PickleContext& context) {
    context.store.spend(2 * arguments[0].items.size());
    if (arguments[0].kind == Kind::Dict)
        return arguments[0];
    DataValue dict{Kind::Dict};
    for (std::size_t i = 0; arguments[0].kind == Kind::List && i < arguments[0].items.size(); ++i)
        dict.items.insert(dict.items.end(), {&arguments[0][i][0], &arguments[0][i][1]});
    return dict;
}

Rebuilt rebuildBytes(const DataValue& arguments, const PickleContext& context) {
    if (arguments[1].text.starts_with("latin"))
        return bytesFromLatin1(arguments[0], context.store);
    return DataValue{.kind = Kind::Text, .text = arguments[0].text};
}

/// (class, built-in base, its contents), by which protocols 0 and 1 make an instance.
Rebuilt rebuildInstance(const DataValue& arguments, const PickleContext& context) {
    const bool isContainer = arguments[2].kind == Kind::Dict || arguments[2].kind == Kind::List;
    return isContainer ? copyOf(arguments[2], context.store) : objectNamed(arguments[0].text);
}

Rebuilt rebuildEmptyArray(const DataValue& /*arguments*/, const PickleContext& /*context*/) {
    return objectNamed(ndarrayClass); // Its state follows.
}

using Rebuilder = Rebuilt (*)(const DataValue& arguments, const PickleContext&);

const std::map<std::string_view, Rebuilder>& rebuilders() {
    static const std::map<std::string_view, Rebuilder> table{
        {"builtins.bytearray", rebuildBytes},
        {"builtins.bytes", rebuildBytes},
        {"builtins.dict", rebuildDict},
        {"builtins.frozenset", rebuildList},
        {"builtins.list", rebuildList},
        {"builtins.set", rebuildList},
        {"builtins.tuple", rebuildList},
        {"_codecs.encode", rebuildBytes},
        {"collections.OrderedDict", rebuildDict},
        {"collections.defaultdict", rebuildDict},
        {"collections.deque", rebuildList},
        {"copyreg._reconstructor", rebuildInstance},
        {"numpy._core.multiarray._reconstruct", rebuildEmptyArray},
        {"numpy._core.multiarray.scalar", rebuildScalar},
        {"numpy._core.numeric._frombuffer", rebuildFromBuffer},
        {dtypeClass, rebuildDtype},
        {"torch.Size", rebuildList},
        {"torch._tensor._rebuild_from_type_v2", rebuildTensorSubclass},
        {"torch._utils._rebuild_device_tensor_from_cpu_tensor", firstArgument},
        {"torch._utils._rebuild_device_tensor_from_numpy", firstArgument},
        {"torch._utils._rebuild_parameter", firstArgument},
        {"torch._utils._rebuild_parameter_with_state", firstArgument},
        {"torch._utils._rebuild_tensor", rebuildTensor},
        {"torch._utils._rebuild_tensor_v2", rebuildTensor},
        {"torch.storage._load_from_bytes", rebuildNestedStorage}};
    return table;
}

/// From a class such as torch.FloatStorage or torch.cuda.HalfStorage.
ElementType storageType(std::string_view className) {
    using enum ElementKind;
    static const std::map<std::string_view, ElementType> types{
        {"DoubleStorage", {Float, 8}},       {"FloatStorage", {Float, 4}},
        {"HalfStorage", {Float, 2}},         {"BFloat16Storage", {BrainFloat, 2}},
        {"LongStorage", {Signed, 8}},        {"IntStorage", {Signed, 4}},
        {"ShortStorage", {Signed, 2}},       {"CharStorage", {Signed, 1}},
        {"ByteStorage", {Unsigned, 1}},      {"BoolStorage", {Unsigned, 1}},
        {"ComplexFloatStorage", {Other, 8}}, {"ComplexDoubleStorage", {Other, 16}},
        {"QInt32Storage", {Other, 4}}};
    const auto found = types.find(className.substr(className.rfind('.') + 1));
    return found == types.end() ? ElementType{Other, 1} : found->second;
}

} // namespace

DataValue& rebuildCall(const DataValue& callable, const DataValue& arguments, const PickleContext& context) {
    const auto known = rebuilders().find(callable.text);
    Rebuilt made = known == rebuilders().end() ? std::nullopt : known->second(arguments, context);
    return context.store.add(made ? std::move(*made) : objectNamed(callable.text));
}

void rebuildState(DataValue& object, const DataValue& state, std::string_view& rest, const PickleContext& context) {
    if (object.kind != Kind::Object)
        return;
    if (arrayOfObject(object, dtypeClass) != nullptr)
        setDtypeState(object, state, context.store);
    else if (object.text == ndarrayClass)
        setArrayState(object, state, context.store);
    else if (object.text.ends_with("joblib.numpy_pickle.NumpyArrayWrapper"))
        setJoblibState(object, state, rest, context);
}

DataValue& rebuildStorage(const DataValue& id, const PickleContext& context) {
    // ("storage", class, key, device, elements). A sixth item made a view of the storage, before version 0.4.
    DataStore& store = context.store;
    if (!context.storage || id[0].text != "storage")
        return store.add(objectNamed("a persistent id"));
    store.spend(id[1].text.size() + id[2].text.size());
    ElementType type = storageType(id[1].text);
    type.bigEndian = context.storageIsBigEndian;
    const NdArray storage{.store = &store, .type = type, .bytes = context.storage(id[2].text, type.bytes)};
    return store.add(objectNamed(storageClass, id[5].kind == Kind::None ? store.addArray(storage).array : nullptr));
}

} // namespace understudy
