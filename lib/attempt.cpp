#include "lib/attempt.h"

#include "core/base/progress.h"
#include "lib/options/cures.h"
#include "lib/options/option.h"

namespace understudy::api {
namespace {

Message messageOf(Message::Kind kind, const Location& where, const std::string& cause, const Cures& cures) {
    Message message{kind, where.file, where.line, cause};
    for (const auto& [action, setting, value] : cures)
        message.cures.push_back({action, std::string(options::settingName(setting)), value});
    return message;
}

} // namespace

std::string Message::text() const {
    std::string text = locatedMessage({file, line}, setting.empty() ? cause : "--" + setting + ": " + cause);
    for (const Cure& cure : cures)
        text += cureText(&cure == cures.data(), cure.action, options::flagOf(cure.setting, cure.value));
    return text;
}

Message currentError() {
    using enum Message::Kind;
    try {
        throw;
    } catch (const options::OptionError& error) {
        Message message{.kind = BadSetting, .cause = error.reason, .setting = error.option};
        if (!error.meant.empty())
            message.cures.push_back({"replace it", error.meant});
        return message;
    } catch (const UsageError& error) {
        return messageOf(BadSetting, error.where(), error.cause(), error.cures());
    } catch (const Error& error) {
        return messageOf(BadInput, error.where(), error.cause(), error.cures());
    } catch (const understudy::Cancelled& error) {
        return {.kind = Cancelled, .cause = error.what()};
    } catch (const std::bad_alloc&) {
        return {.kind = BadInput, .cause = "there is not enough memory for these files"};
    } catch (const std::exception& error) {
        return {.kind = BadInput, .cause = error.what()};
    }
}

std::vector<Message> messagesOf(const Diagnostics& diagnostics) {
    std::vector<Message> messages;
    for (const Diagnostic& entry : diagnostics.all())
        messages.push_back(messageOf(entry.severity == Severity::Note ? Message::Kind::Note : Message::Kind::Warning,
                                     entry.where, entry.message, entry.cures));
    return messages;
}

} // namespace understudy::api
