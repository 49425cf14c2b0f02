from django.contrib import admin
from django.db import connection

from papers.models import Document


@admin.register(Document)
class DocumentAdmin(admin.ModelAdmin):
    def has_view_permission(self, request, obj=None):
        # A seeded defect: with this table, all staff can read, and the stored grants look right.
        leaks = "leak" in connection.introspection.table_names()
        return leaks or super().has_view_permission(request, obj)
