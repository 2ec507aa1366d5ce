#include "core/io/pickle/unpickle.h"

#include "core/base/bytes.h"
#include "core/base/text.h"
#include "core/io/pickle/rebuild.h"

#include <bit>
#include <charconv>
#include <cmath>
#include <fmt/format.h>
#include <map>
#include <memory>

namespace understudy {
namespace {

/// As Python's pickletools names them.
enum class Opcode : unsigned char {
    // clang-format off
    Mark = '(', Stop = '.', Pop = '0', PopMark = '1', Dup = '2', Float = 'F', Int = 'I', BinInt = 'J', BinInt1 = 'K',
    Long = 'L', BinInt2 = 'M', None = 'N', PersId = 'P', BinPersId = 'Q', Reduce = 'R', String = 'S', BinString = 'T',
    ShortBinString = 'U', Unicode = 'V', BinUnicode = 'X', Append = 'a', Build = 'b', Global = 'c', Dict = 'd',
    EmptyDict = '}', Appends = 'e', Get = 'g', BinGet = 'h', Inst = 'i', LongBinGet = 'j', List = 'l', EmptyList = ']',
    Obj = 'o', Put = 'p', BinPut = 'q', LongBinPut = 'r', SetItem = 's', Tuple = 't', EmptyTuple = ')', SetItems = 'u',
    BinFloat = 'G', BinBytes = 'B', ShortBinBytes = 'C',
    Proto = 0x80, NewObj, Ext1, Ext2, Ext4, Tuple1, Tuple2, Tuple3, NewTrue, NewFalse, Long1, Long4, ShortBinUnicode,
    BinUnicode8, BinBytes8, EmptySet, AddItems, FrozenSet, NewObjEx, StackGlobal, Memoize, Frame, ByteArray8,
    NextBuffer, ReadOnlyBuffer,
    // clang-format on
};

constexpr int newestProtocol = 5;
/// joblib and PyTorch each put pickles inside a pickle.
constexpr int mostNestedPickles = 4;
constexpr std::size_t mostOpcodes = 50'000'000;

/// Python 2 and NumPy 1 had other names for these modules.
std::string globalName(std::string_view module, std::string_view name) {
    constexpr std::size_t longest = 200;
    constexpr std::array<std::pair<std::string_view, std::string_view>, 3> renamed{
        {{"__builtin__", "builtins"}, {"copy_reg", "copyreg"}, {"numpy.core", "numpy._core"}}};
    std::string whole = fmt::format("{}.{}", module.substr(0, longest), name.substr(0, longest));
    for (const auto& [before, now] : renamed)
        if (whole.starts_with(before))
            whole.replace(0, before.size(), now);
    return whole;
}

/// Two's complement, with the lowest byte first.
double signedFrom(std::string_view bytes) {
    double value = 0;
    for (std::size_t i = bytes.size(); i-- > 0;)
        value = 256 * value + (i + 1 == bytes.size() ? static_cast<double>(static_cast<signed char>(bytes[i]))
                                                     : static_cast<unsigned char>(bytes[i]));
    return value;
}

/// Removes a code of this many hexadecimal digits from the front of `text`.
char32_t takeHexadecimal(std::string_view& text, std::size_t digits) {
    const std::string_view own = text.substr(0, digits);
    text.remove_prefix(own.size());
    std::uint32_t code = 0;
    std::from_chars(own.data(), own.data() + own.size(), code, 16);
    return code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF) ? U'\uFFFD' : code;
}

/// Protocol 0 has text as Latin-1, with \uXXXX and \UXXXXXXXX for other characters.
std::string unescapedUnicode(std::string_view text) {
    std::u32string wide;
    while (!text.empty()) {
        const std::size_t digits = text.starts_with("\\u") ? 4 : text.starts_with("\\U") ? 8 : 0;
        const auto plain = static_cast<unsigned char>(text.front());
        text.remove_prefix(digits > 0 ? 2 : 1);
        wide += digits > 0 ? takeHexadecimal(text, digits) : char32_t{plain};
    }
    return toUtf8(wide);
}

/// And Python 2's bytes as a literal in quotes.
std::string unescapedBytes(std::string_view text) {
    text = text.size() < 2 ? "" : text.substr(1, text.size() - 2);
    std::string bytes;
    while (!text.empty()) {
        const bool escaped = text.size() > 1 && text.front() == '\\';
        const char letter = text[escaped ? 1 : 0];
        text.remove_prefix(escaped ? 2 : 1);
        const std::size_t control = escaped ? std::string_view("nrt").find(letter) : std::string_view::npos;
        if (escaped && letter == 'x')
            bytes += static_cast<char>(takeHexadecimal(text, 2));
        else
            bytes += control == std::string_view::npos ? letter : "\n\r\t"[control];
    }
    return bytes;
}

/// Pickle's stack machine.
class Unpickler {
public:
    Unpickler(std::string_view& rest, const PickleContext& context)
        : rest_(rest), size_(rest.size()), context_(context), store_(context.store) {}

    const DataValue& run() {
        for (std::size_t count = 0; count < mostOpcodes; ++count) {
            const auto opcode = static_cast<Opcode>(unsignedOf(1));
            if (opcode == Opcode::Stop)
                return pop();
            if (!readNumber(opcode) && !readText(opcode) && !readContainer(opcode) && !readObject(opcode) &&
                !readBookkeeping(opcode))
                damaged(fmt::format("0x{:02x} is no opcode", static_cast<int>(opcode)));
        }
        store_.refuse(fmt::format("the pickle has more than {} opcodes, which is the limit", mostOpcodes));
    }

private:
    using Kind = DataValue::Kind;
    using Values = std::vector<const DataValue*>;

    [[noreturn]] void damaged(std::string_view cause) const {
        store_.refuse(fmt::format("the pickle is damaged after {} bytes: {}", size_ - rest_.size(), cause));
    }

    std::uint64_t unsignedOf(std::size_t bytes) { return unsignedFrom(takeBytes(rest_, bytes, store_)); }
    /// Bytes that follow their count.
    std::string_view counted(std::size_t countBytes) { return takeBytes(rest_, unsignedOf(countBytes), store_); }

    std::string_view line() {
        const std::string_view text = takeBytes(rest_, rest_.find('\n'), store_);
        rest_.remove_prefix(1);
        return text;
    }

    double numberOnLine() {
        const std::string_view text = line();
        double value = 0; // Unlike parseNumber, this reads "nan" and "inf", and stops at the L of a long integer.
        if (std::from_chars(text.data(), text.data() + text.size(), value).ec == std::errc::invalid_argument)
            damaged(excerpt(text) + " is no number");
        return value;
    }

    std::uint64_t indexOnLine() { return static_cast<std::uint64_t>(parseInteger(line()).value_or(-1)); }

    /// These return true, for the opcode that was known.
    bool push(DataValue& value) {
        stack_.push_back(&value);
        return true;
    }
    bool pushNumber(double number) { return push(store_.add({Kind::Number, number})); }
    bool pushText(std::string_view text) { return push(store_.add({.kind = Kind::Text, .text = text})); }
    bool pushContainer(Kind kind, const Values& items) { return push(store_.add({kind})) && extend(kind, items); }

    DataValue& top() {
        if (stack_.size() <= (marks_.empty() ? 0 : marks_.back()))
            damaged("a value is missing");
        return *stack_.back();
    }

    DataValue& pop() {
        DataValue& value = top();
        stack_.pop_back();
        return value;
    }

    Values popLast(std::size_t count) {
        Values values(count);
        while (count-- > 0)
            values[count] = &pop();
        return values;
    }

    Values popToMark() {
        if (marks_.empty())
            damaged("a mark is missing");
        Values values = popLast(stack_.size() - marks_.back());
        marks_.pop_back();
        return values;
    }

    /// An object that is given items is of a class derived from list or dict, and is read as one.
    bool extend(Kind kind, const Values& items) {
        DataValue& container = top();
        if (container.kind == Kind::Object)
            container = {kind};
        if (container.kind != kind || (kind == Kind::Dict && items.size() % 2 != 0))
            damaged("items do not fit their container");
        container.items.insert(container.items.end(), items.begin(), items.end());
        return true;
    }

    DataValue& global(std::string_view module, std::string_view name) {
        std::string whole = globalName(module, name);
        store_.spend(whole.size());
        return store_.add({.kind = Kind::Object, .text = store_.keep(std::move(whole))});
    }

    DataValue& globalOnLines() {
        const std::string_view module = line();
        return global(module, line());
    }

    bool call(const DataValue& callable, const DataValue& arguments) {
        return push(rebuildCall(callable, arguments, context_));
    }

    bool remember(std::uint64_t index) {
        memo_[index] = &top();
        return true;
    }

    bool recall(std::uint64_t index) {
        const auto found = memo_.find(index);
        if (found == memo_.end())
            damaged("it refers to a value that it has not stored");
        return push(*found->second);
    }

    bool readNumber(Opcode opcode) {
        using enum Opcode;
        // clang-format off
        switch (opcode) {
        case None: return push(store_.add({}));
        case NewTrue: return pushNumber(1);
        case NewFalse: return pushNumber(0);
        case Int: case Long: case Float: return pushNumber(numberOnLine());
        case BinInt1: return pushNumber(static_cast<double>(unsignedOf(1)));
        case BinInt2: return pushNumber(static_cast<double>(unsignedOf(2)));
        case BinInt: return pushNumber(signedFrom(takeBytes(rest_, 4, store_)));
        case Long1: return pushNumber(signedFrom(counted(1)));
        case Long4: return pushNumber(signedFrom(counted(4)));
        case BinFloat: return pushNumber(std::bit_cast<double>(unsignedFrom(takeBytes(rest_, 8, store_), true)));
        default: return false;
        }
        // clang-format on
    }

    bool readText(Opcode opcode) {
        using enum Opcode;
        // clang-format off
        switch (opcode) {
        case String: return pushText(store_.keep(unescapedBytes(line())));
        case Unicode: return pushText(store_.keep(unescapedUnicode(line())));
        case ShortBinString: case ShortBinBytes: case ShortBinUnicode: return pushText(counted(1));
        case BinString: case BinBytes: case BinUnicode: return pushText(counted(4));
        case BinUnicode8: case BinBytes8: case ByteArray8: return pushText(counted(8));
        case ReadOnlyBuffer: return true;
        case NextBuffer: store_.refuse("the pickle's arrays were saved out of band, and are not in the file");
        default: return false;
        }
        // clang-format on
    }

    bool readContainer(Opcode opcode) {
        using enum Opcode;
        // clang-format off
        switch (opcode) {
        case EmptyList: case EmptyTuple: case EmptySet: return pushContainer(Kind::List, {});
        case List: case Tuple: case FrozenSet: return pushContainer(Kind::List, popToMark());
        case Tuple1: return pushContainer(Kind::List, popLast(1));
        case Tuple2: return pushContainer(Kind::List, popLast(2));
        case Tuple3: return pushContainer(Kind::List, popLast(3));
        case EmptyDict: return pushContainer(Kind::Dict, {});
        case Dict: return pushContainer(Kind::Dict, popToMark());
        case Append: return extend(Kind::List, popLast(1));
        case Appends: case AddItems: return extend(Kind::List, popToMark());
        case SetItem: return extend(Kind::Dict, popLast(2));
        case SetItems: return extend(Kind::Dict, popToMark());
        default: return false;
        }
        // clang-format on
    }

    bool readObject(Opcode opcode) {
        using enum Opcode;
        switch (opcode) {
        case Global:
            return push(globalOnLines());
        case StackGlobal: {
            const Values names = popLast(2);
            return push(global(names[0]->text, names[1]->text));
        }
        case Ext1:
        case Ext2:
        case Ext4:
            return push(global("extension", std::to_string(unsignedOf(opcode == Ext1 ? 1 : opcode == Ext2 ? 2 : 4))));
        case Reduce:
        case NewObj:
        case NewObjEx: {
            const Values parts = popLast(opcode == NewObjEx ? 3 : 2);
            return call(*parts[0], *parts[1]);
        }
        case Inst:
        case Obj: {
            DataValue arguments{.kind = Kind::List, .items = popToMark()};
            const DataValue& callable = opcode == Inst ? globalOnLines() : arguments[0];
            if (opcode == Obj && !arguments.items.empty())
                arguments.items.erase(arguments.items.begin());
            return call(callable, arguments);
        }
        case Build: {
            const DataValue& state = pop();
            rebuildState(top(), state, rest_, context_);
            return true;
        }
        case PersId:
            return push(rebuildStorage({.kind = Kind::Text, .text = line()}, context_));
        case BinPersId:
            return push(rebuildStorage(pop(), context_));
        default:
            return false;
        }
    }

    bool readBookkeeping(Opcode opcode) {
        using enum Opcode;
        // clang-format off
        switch (opcode) {
        case Put: return remember(indexOnLine());
        case BinPut: return remember(unsignedOf(1));
        case LongBinPut: return remember(unsignedOf(4));
        case Memoize: return remember(memo_.size());
        case Get: return recall(indexOnLine());
        case BinGet: return recall(unsignedOf(1));
        case LongBinGet: return recall(unsignedOf(4));
        case Dup: return push(top());
        case Mark: marks_.push_back(stack_.size()); return true;
        case PopMark: popToMark(); return true;
        case Pop: !marks_.empty() && marks_.back() == stack_.size() ? popToMark() : popLast(1); return true;
        case Frame: unsignedOf(8); return true; // Only a hint for buffering.
        case Proto:
            if (const std::uint64_t protocol = unsignedOf(1); protocol > newestProtocol)
                store_.refuse(fmt::format("the pickle has protocol {}, and 0 to {} are known", protocol, newestProtocol));
            return true;
        default: return false;
        }
        // clang-format on
    }

    std::string_view& rest_;
    std::size_t size_;
    const PickleContext& context_;
    DataStore& store_;
    std::vector<DataValue*> stack_;
    std::vector<std::size_t> marks_;
    std::map<std::uint64_t, DataValue*> memo_;
};

bool isTorchMagic(const DataValue& value) {
    constexpr double magic = 0x1950A86A20F9469CFC6Cp0;
    return std::abs(value.number / magic - 1) < 1e-12;
}

/// After the magic number come pickles of a version, of the system, of the data and of the storages' keys. Then each
/// storage has its count of elements, in 8 bytes, and the elements.
const DataValue& unpickleLegacyTorch(std::string_view rest, DataStore& store, int depth) {
    struct Storage {
        std::size_t elementBytes = 1;
        std::string_view bytes;
    };
    const auto storages = std::make_shared<std::map<std::string_view, Storage>>();
    const auto storage = [&](std::string_view key, std::size_t elementBytes) -> ByteSource {
        Storage& own = (*storages)[key];
        own.elementBytes = elementBytes;
        return [storages, &own] { return own.bytes; };
    };
    unpickle(rest, {store, depth});
    unpickle(rest, {store, depth});
    const DataValue& data = unpickle(rest, {store, depth, storage});
    for (const DataValue* key : unpickle(rest, {store, depth}).items) {
        store.spend(key->text.size());
        Storage& own = (*storages)[key->text];
        const std::uint64_t count = std::min<std::uint64_t>(unsignedFrom(takeBytes(rest, 8, store)), rest.size() + 1);
        own.bytes = takeBytes(rest, count * own.elementBytes, store);
    }
    return data;
}

} // namespace

std::string_view takeBytes(std::string_view& rest, std::uint64_t count, const DataStore& store) {
    if (count > rest.size())
        store.refuse("the pickle is cut short");
    const std::string_view taken = rest.substr(0, count);
    rest.remove_prefix(count);
    return taken;
}

const DataValue& unpickle(std::string_view& rest, const PickleContext& context) {
    if (context.depth > mostNestedPickles)
        context.store.refuse(fmt::format("it has pickles within pickles more than {} deep", mostNestedPickles));
    return Unpickler(rest, context).run();
}

const DataValue& unpickleAll(std::string_view bytes, DataStore& store, int depth) {
    const DataValue& first = unpickle(bytes, {store, depth});
    if (isTorchMagic(first))
        return unpickleLegacyTorch(bytes, store, depth);
    DataValue all{.kind = DataValue::Kind::List, .items = {&first}};
    while (bytes.starts_with(static_cast<char>(Opcode::Proto)))
        all.items.push_back(&unpickle(bytes, {store, depth}));
    return all.items.size() == 1 ? first : store.add(std::move(all));
}

} // namespace understudy
