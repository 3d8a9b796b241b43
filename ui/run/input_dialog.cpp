#include "ui/run/input_dialog.h"

#include "ui/base/tab_order.h"
#include "ui/pictures/picture_files.h"

#include <QFileDialog>
#include <QRegularExpression>

#include <cmath>

namespace shears::ui {
namespace {

/// Reads a number for each of three channels. One number stands for three alike.
std::optional<std::array<double, 3>> parseTriple(const QString& text)
{
    const QStringList parts = text.split(QRegularExpression("[,，\\s]+"), Qt::SkipEmptyParts);
    std::array<double, 3> numbers{};
    bool isNumber = parts.size() == 1 || parts.size() == 3;
    for (std::size_t i = 0; isNumber && i < numbers.size(); ++i) {
        numbers[i] = parts[static_cast<qsizetype>(i) % parts.size()].toDouble(&isNumber);
        isNumber = isNumber && std::isfinite(numbers[i]);
    }
    return isNumber ? std::optional(numbers) : std::nullopt;
}

std::optional<Dims> parseSizes(const QString& text)
{
    const auto shape = parseShape(typedSizes(text));
    return shape && isKnown(dimsOf(*shape)) ? std::optional(dimsOf(*shape)) : std::nullopt;
}

} // namespace

InputDialog::InputDialog(Workspace& workspace, Runner& runner, CutEnd input, QWidget* parent)
    : Dialog(tr("Input %1").arg(shown(input.name)), tr("Run"), parent),
      m_workspace(workspace),
      m_input(std::move(input)),
      m_choice(runner.choiceOf(m_input.value))
{
    auto* browseButton = new QPushButton(tr("&Picture or array…"), this);
    auto* makeUp = new QPushButton(tr("&Made-up data"), this);
    browseButton->setAutoDefault(false);
    makeUp->setAutoDefault(false);
    for (QLabel* label : {m_source, m_problem}) {
        label->setTextFormat(Qt::PlainText);
        label->setWordWrap(true);
    }
    m_preview->setAccessibleName(tr("The picture"));
    m_problem->setObjectName("error");
    m_order->addItems({"RGB", "BGR"});

    m_form->setContentsMargins(margins);
    m_form->setSpacing(10);
    m_form->setSizeConstraint(QLayout::SetFixedSize);
    m_form->addRow(tr("Type"), new QLabel(qt(fullText(m_input.type)), this));
    m_form->addRow(tr("From"), m_source);
    m_form->addRow(QString(), m_preview);
    m_form->addRow(QString(), hbox({browseButton, makeUp}));
    m_shape = addField(tr("&Shape"), "shape");
    m_seed = addField(tr("S&eed"), "seed");
    m_size = addField(tr("Resize to &height, width"), "size");
    m_form->addRow(tr("&Channel order"), m_order);
    m_divisor = addField(tr("&Divide by"), "divisor");
    m_mean = addField(tr("Then subtract the me&an"), "mean");
    m_deviation = addField(tr("Then divide by the de&viation"), "deviation");
    m_form->addRow(m_problem);
    m_form->addRow(buttonRow());
    tabInReadingOrder(*this);

    connect(browseButton, &QPushButton::clicked, this, &InputDialog::browse);
    connect(makeUp, &QPushButton::clicked, this, [this] {
        m_choice = {.dims = m_choice.dimsFor(m_input.type)};
        showChoice();
    });
    connect(m_confirm, &QPushButton::clicked, this, [this, &runner] {
        accept();
        runner.choose({{m_input.value, *edited()}});
    });
    showChoice();
}

QLineEdit* InputDialog::addField(const QString& label, const char* name)
{
    auto* field = new QLineEdit(this);
    field->setObjectName(name);
    m_form->addRow(label, field);
    connect(field, &QLineEdit::textEdited, this, &InputDialog::validate);
    return field;
}

void InputDialog::browse()
{
    const QString picked =
        QFileDialog::getOpenFileName(this, windowTitle(), pathText(m_choice.file.parent_path()), inputFileFilter());
    if (picked.isEmpty()) {
        return;
    }
    m_reading.start([this, document = m_workspace.cut.document(), file = pathOf(picked)](
                        const Job::Context&) { return choicesFromFiles(*document, {&m_input, 1}, {&file, 1}); },
                    [this](const InputChoices& choices) {
                        m_choice = choices.begin()->second;
                        showChoice();
                    });
}

void InputDialog::showChoice()
{
    const bool isMadeUp = m_choice.kind == InputChoice::Kind::MadeUp;
    const bool isPicture = m_choice.kind == InputChoice::Kind::Picture;
    const vision::Preparation& steps = m_choice.steps;
    m_source->setText(isMadeUp ? tr("made-up data") : shown(toUtf8(m_choice.file.filename())));
    m_shape->setText(qt(shapeArgument(shapeOf(m_choice.dimsFor(m_input.type)))));
    m_shape->setEnabled(isMadeUp);
    m_seed->setText(QString::number(m_choice.seed));
    m_size->setText(QString("%1, %2").arg(steps.size().height).arg(steps.size().width));
    m_order->setCurrentIndex(steps.isBgr ? 1 : 0);
    m_divisor->setText(QString::number(1 / steps.normalisation.scale));
    m_mean->setText(qt(vision::channelsText(steps.normalisation.mean)));
    m_deviation->setText(qt(vision::channelsText(steps.normalisation.deviation)));
    if (isPicture) {
        m_preview->setPixmap(QPixmap::fromImage(
            viewOf(*m_choice.picture).scaled(240, 120, Qt::KeepAspectRatio, Qt::SmoothTransformation).copy()));
    }
    m_form->setRowVisible(m_shape, !isPicture);
    m_form->setRowVisible(m_seed, isMadeUp);
    for (QWidget* row : std::initializer_list<QWidget*>{m_preview, m_size, m_order, m_divisor, m_mean, m_deviation}) {
        m_form->setRowVisible(row, isPicture);
    }
    (isPicture ? m_size : m_shape)->setFocus();
    validate();
}

Result<InputChoice> InputDialog::edited() const
{
    const auto wrong = [](const QString& sentence) { return fail("{}", sentence.toStdString()); };
    InputChoice choice = m_choice;
    if (choice.kind == InputChoice::Kind::MadeUp) {
        bool isNumber = false;
        choice.seed = m_seed->text().trimmed().toUInt(&isNumber);
        choice.dims = parseSizes(m_shape->text());
        if (!choice.dims || !isNumber) {
            return wrong(choice.dims ? tr("The seed must be a whole number.")
                                     : tr("Give every size, as in 1,3,224,224."));
        }
    } else if (choice.kind == InputChoice::Kind::Picture) {
        const Dims size = parseSizes(m_size->text()).value_or(Dims());
        const double divisor = m_divisor->text().toDouble();
        const auto mean = parseTriple(m_mean->text());
        const auto deviation = parseTriple(m_deviation->text());
        if (size.size() != 2 || std::ranges::min(size) < 1 || std::ranges::max(size) > vision::longestPictureSide) {
            return wrong(tr("Give a height and a width, each from 1 to %1.").arg(number(vision::longestPictureSide)));
        }
        if (!std::isnormal(divisor) || !mean || !deviation || std::ranges::count(*deviation, 0) > 0) {
            return wrong(tr("Give one number, or one for each channel, and no divisor of 0."));
        }
        // The fields show rounded numbers, which must not replace the exact ones unless they were typed.
        const bool isRenormalised = m_divisor->isModified() || m_mean->isModified() || m_deviation->isModified();
        const bool isBgr = m_order->currentIndex() == 1;
        vision::Preparation& steps = choice.steps;
        if (isRenormalised || isBgr != steps.isBgr || steps.size() != vision::Extent{size[0], size[1]}) {
            steps.resizeTo({size[0], size[1]});
            steps.isBgr = isBgr;
            steps.normalisation =
                isRenormalised ? vision::Normalisation{1 / divisor, *mean, *deviation} : steps.normalisation;
            steps.source.clear();
            std::erase_if(steps.notes, [](const Diagnostic& note) { return note.code == "picture-guessed"; });
        }
    }
    const Tensor outline{m_input.type.dtype, choice.dimsFor(m_input.type)};
    if (const auto fits = engines::fitted(m_input, outline); !fits) {
        return wrong(tr("The shape must fit %1.").arg(qt(briefText(m_input.type))));
    }
    return choice;
}

void InputDialog::validate()
{
    const auto choice = edited();
    m_confirm->setEnabled(choice.has_value());
    showProblem(choice ? QString() : qt(choice.error().message));
}

void InputDialog::showProblem(const QString& problem)
{
    m_problem->setText(problem);
    m_form->setRowVisible(m_problem, !problem.isEmpty());
}

} // namespace shears::ui
