// Decodes a picture for the command line, or draws a result on one.

#include "core/vision/base/picture_worker.h"
#include "ui/pictures/own_fonts.h"
#include "ui/pictures/picture_files.h"
#include "ui/pictures/reading_painter.h"
#include "ui/pictures/windowless.h"

#include <QGuiApplication>

using namespace shears;

int main(int argc, char** argv)
{
    ui::drawWithoutDisplay();
    // Each failure reaches the user as one sentence from the command line, so Qt's own remarks would only confuse.
    qInstallMessageHandler([](QtMsgType, const QMessageLogContext&, const QString&) {});
    const QGuiApplication application(argc, argv);
    const auto draw = [](const vision::Picture& picture, const vision::Reading& reading, const Path& file) {
        ui::loadOwnFonts();
        return ui::encodePicture(ui::drawnReading(picture, reading), file);
    };
    return vision::serveOneRequest({ui::readPicture, draw}) ? 0 : 1;
}
