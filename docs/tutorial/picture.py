"""Draws the tutorial's picture: pvpython picture.py"""

from paraview import simple as pv

flow = pv.OpenDataFile("output/car/car.pvd")
view = pv.CreateView("RenderView", ViewSize=[900, 420], OrientationAxesVisibility=0)
view.UseColorPaletteForBackground, view.Background = 0, [1, 1, 1]
view.ViewTime = pv.GetTimeKeeper().TimestepValues[-1]

plane = pv.Slice(Input=flow)
plane.SliceType.Origin, plane.SliceType.Normal = [0, 0, 0], [0, 1, 0]
shown = pv.Show(plane, view)
shown.Ambient, shown.Diffuse = 1, 0
pv.ColorBy(shown, ("POINTS", "velocity", "Magnitude"))
colours = pv.GetColorTransferFunction("velocity")
colours.ApplyPreset("Viridis (matplotlib)")
colours.RescaleTransferFunction(0, 12)
bar = pv.GetScalarBar(colours, view)
bar.Title, bar.ComponentTitle, bar.RangeLabelFormat = "speed, m/s", "", "%g"
bar.TitleColor = bar.LabelColor = [0, 0, 0]
shown.SetScalarBarVisibility(view, True)

car = pv.Transform(Input=pv.STLReader(FileNames=["car.stl"]))
car.Transform.Scale, car.Transform.Translate = [0.001] * 3, [0, 0, 0.1]
pv.Show(car, view).ColorArrayName = ["POINTS", ""]

pv.Render(view)
view.CameraPosition, view.CameraFocalPoint, view.CameraViewUp = [-0.8, -5.4, 2.2], [1.1, 0, 0.65], [0, 0, 1]
pv.SaveScreenshot("car.png", view)
