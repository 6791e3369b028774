# A catalogue of parts, and orders for them, in Django's admin.
from django.contrib import admin
from django.core.exceptions import ValidationError
from django.db import models


def is_in_stock(quantity):
    if quantity > 50:
        raise ValidationError("There are not so many in stock.")


class Part(models.Model):
    sku = models.CharField("SKU", max_length=20)
    name = models.CharField(max_length=40)
    price = models.CharField(max_length=20)

    class Meta:
        db_table = "parts"


# Nothing is unique, so an order that is sent twice is stored twice.
class Order(models.Model):
    sku = models.CharField("SKU", max_length=20)
    price = models.CharField(max_length=20)
    quantity = models.PositiveIntegerField(validators=[is_in_stock])

    class Meta:
        db_table = "orders"

    def __str__(self):
        return self.sku


@admin.register(Part)
class PartAdmin(admin.ModelAdmin):
    list_display = ["sku", "name", "price"]
    search_fields = ["sku"]


@admin.register(Order)
class OrderAdmin(admin.ModelAdmin):
    list_display = ["sku", "price", "quantity"]

    # The admin turns the browser's own validation off, and some rows are to be stopped by that.
    def render_change_form(self, *arguments, **options):
        response = super().render_change_form(*arguments, **options).render()
        response.content = response.content.replace(b" novalidate", b"")
        return response
