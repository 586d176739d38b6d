struct Shape {
	virtual int sides();
	virtual int area();
};

int Shape::sides()
{
	return 0;
}

extern "C" int measure(Shape *shape)
{
	return shape->area() + 1;
}
