"""Draws a run of cavity2d in ParaView: pvpython picture.py output/cavity2d/cavity2d.pvd cavity2d.png"""

import sys

from paraview import simple as pv

series = pv.OpenDataFile(sys.argv[1])
view = pv.CreateRenderView(ViewSize=[640, 520], OrientationAxesVisibility=0, CameraParallelProjection=1)
view.UseColorPaletteForBackground = 0
view.Background = [1, 1, 1]
view.ViewTime = series.TimestepValues[-1]

speed = pv.Show(series, view, Representation="Surface", Ambient=1, Diffuse=0)
pv.ColorBy(speed, ("POINTS", "velocity", "Magnitude"))
colours = pv.GetColorTransferFunction("velocity")
colours.ApplyPreset("Viridis (matplotlib)", True)
colours.RescaleTransferFunction(0, 1)
colours.NumberOfTableValues = 20
speed.SetScalarBarVisibility(view, True)
bar = pv.GetScalarBar(colours, view)
bar.Title, bar.ComponentTitle, bar.RangeLabelFormat = "speed (m/s)", "", "%g"
bar.TitleColor = bar.LabelColor = [0, 0, 0]
bar.WindowLocation, bar.Position, bar.ScalarBarLength = "Any Location", [0.83, 0.2], 0.6

# The main vortex, and the eddies in the lower corners.
for start, end, count, length in [
    ((0.53, 0.52), (0.53, 0.04), 8, 4),
    ((0.08, 0.06), (0.08, 0.02), 2, 0.6),
    ((0.87, 0.09), (0.87, 0.02), 3, 1.1),
]:
    lines = pv.StreamTracer(
        series,
        SeedType="Line",
        Vectors=["POINTS", "velocity"],
        MaximumStreamlineLength=length,
        IntegrationDirection="FORWARD",
    )
    lines.SeedType.Point1, lines.SeedType.Point2, lines.SeedType.Resolution = (
        (*start, 0),
        (*end, 0),
        count - 1,
    )
    pv.ColorBy(pv.Show(lines, view, AmbientColor=[1, 1, 1], Ambient=1, Diffuse=0), None)

pv.Render(view)
view.CameraPosition, view.CameraFocalPoint, view.CameraParallelScale = [0.615, 0.5, 3], [0.615, 0.5, 0], 0.52
pv.SaveScreenshot(sys.argv[2], view)
